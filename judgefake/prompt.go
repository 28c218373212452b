package judgefake

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/llm"
)

// A prompt is a judge request, parsed back into its parts.
type prompt struct {
	system string
	blocks map[string][]string
	// messages holds a transcript's messages in order, each named like "m3".
	messages []message
	schema   struct {
		Properties map[string]struct{ Required []string }
	}
}

type message struct{ ref, role, text string }

var (
	blockStart = regexp.MustCompile(`(?m)^<(data(?:-[0-9a-f]+)?) name="(.*)">\n`)
	scale      = regexp.MustCompile(`Rate each dimension from (\S+) to (\S+),`)
)

func readPrompt(req llm.Request) *prompt {
	p := &prompt{system: req.System, blocks: map[string][]string{}}
	_ = json.Unmarshal(req.Schema, &p.schema) // with no schema, it asks for nothing
	for _, m := range req.Messages {
		for rest := m.Content; ; {
			at := blockStart.FindStringSubmatchIndex(rest)
			if at == nil {
				break
			}
			tag, name := rest[at[2]:at[3]], rest[at[4]:at[5]]
			var content string
			content, rest, _ = strings.Cut(rest[at[1]:], "\n</"+tag+">")
			p.blocks[name] = append(p.blocks[name], content)
			if label, ok := strings.CutPrefix(name, "message "); ok {
				ref, role, _ := strings.Cut(label, ", ")
				p.messages = append(p.messages, message{ref, role, content})
			}
		}
	}
	return p
}

// asks reports whether the reply must have the given key.
func (p *prompt) asks(key string) bool {
	_, ok := p.schema.Properties[key]
	return ok
}

func (p *prompt) block(name string) string { return strings.Join(p.blocks[name], "\n") }

// field returns the value on the line of text that starts with the given name.
func field(text, name string) string {
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(line, name+": "); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (p *prompt) output() eval.Output {
	details := p.block("details")
	out := eval.Output{
		Answer:     p.block("answer"),
		Declined:   field(details, "declined") == "true",
		Confidence: eval.Confidence(field(details, "stated confidence")),
	}
	if cited := field(details, "citations"); cited != "" && cited != "(none)" {
		out.Citations = strings.Split(cited, ", ")
	}
	for _, block := range p.blocks["passage"] {
		head, text, _ := strings.Cut("\n"+block, "\ntext: ")
		out.Passages = append(out.Passages, eval.Passage{ID: field(head, "id"), Title: field(head, "title"), Text: text})
	}
	return out
}

// scale returns the lowest and the highest rating.
func (p *prompt) scale() (lo, hi float64) {
	if m := scale.FindStringSubmatch(p.system); m != nil {
		lo, _ = strconv.ParseFloat(m[1], 64)
		hi, _ = strconv.ParseFloat(m[2], 64)
	}
	return lo, hi
}

// A finding is a score and the reason for it.
type finding struct {
	value  float64
	reason string
}

func scoreReply(f finding) any { return map[string]any{"reason": f.reason, "score": f.value} }

func ratingsReply(p *prompt, rate func(dimension string) finding) any {
	reasons, scores := map[string]string{}, map[string]float64{}
	for _, name := range p.schema.Properties["scores"].Required {
		f := rate(name)
		reasons[name], scores[name] = f.reason, f.value
	}
	return map[string]any{"reasons": reasons, "scores": scores}
}
