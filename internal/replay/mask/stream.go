package mask

import (
	"strings"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
)

// mayBeStream is false for one JSON object on one line, as most other replies are.
func mayBeStream(s string) bool {
	return !strings.HasPrefix(s, "{") || strings.Contains(s, "\n{")
}

// parseReply returns nil for a reply that is plain text, as a number by itself is.
func parseReply(s string) (d *document, isStream bool) {
	d = &document{text: s}
	if endpoint.IsStream([]byte(s)) {
		d.scanEvents()
		return d, true
	}
	if isJSON(s) {
		d.scan(0, len(s), &container{})
		return d, strings.HasPrefix(strings.TrimSpace(s), "[") && strings.Contains(s, `"candidates"`) // Gemini can stream a list
	}
	if first, _, _ := strings.Cut(s, "\n"); !strings.HasPrefix(s, "{") || !isJSON(first) {
		return nil, false
	}
	at := 0
	for line := range strings.Lines(s) {
		d.scanData(at, at+len(strings.TrimRight(line, "\r\n")))
		at += len(line)
	}
	return d, true
}

// scanEvents scans the data of each server-sent event.
func (d *document) scanEvents() {
	var (
		spans [][2]int
		data  strings.Builder
	)
	endEvent := func() {
		if len(spans) > 1 && isJSON(data.String()) {
			d.scan(spans[0][0], spans[len(spans)-1][1], &container{})
		} else {
			for _, span := range spans {
				d.scanData(span[0], span[1])
			}
		}
		spans = spans[:0]
		data.Reset()
	}
	at := 0
	for full := range strings.Lines(d.text) {
		line := strings.TrimRight(full, "\r\n")
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(line, "\uFEFF"), "data:"); ok {
			rest = strings.TrimPrefix(rest, " ")
			spans = append(spans, [2]int{at + len(line) - len(rest), at + len(line)})
			data.WriteString(rest)
		} else if line == "" {
			endEvent()
		}
		at += len(full)
	}
	endEvent()
}

// scanData scans one line of a stream's data, which may be plain text.
func (d *document) scanData(start, end int) {
	if data := d.text[start:end]; isJSON(data) {
		d.scan(start, end, &container{})
	} else if data != "[DONE]" {
		d.add(token{kind: rawToken, start: start, end: end, in: &container{}, text: data})
	}
}

var (
	// pieceKeys hold a piece of a text that runs over several events.
	pieceKeys = text.Set(`content text delta arguments partial_json input stringValue refusal transcript tool_plan
		thinking reasoning reasoning_content summary response generation outputText completion token answer chunk message output`)
	// wholeKeys, and events whose types have wholeEndings, hold texts that are complete.
	wholeKeys    = text.Set("groundingMetadata annotations citation citations search_results logprobs logprobsResult error")
	wholeEndings = strings.Fields(".created .in_progress .added .done .completed .incomplete stream-end _result")
)

// isPiece reports whether t, a token of a stream, is a piece of a longer text.
func (t *token) isPiece() bool {
	if t.kind == keyToken || t.kind == numberToken || t.in.isData || t.in.parent != nil && !pieceKeys[t.key] {
		return false
	}
	for c := t.in; c.parent != nil; c = c.parent {
		if wholeKeys[c.key] || endsIn(c.typ, wholeEndings) || c.key == "message" && c.parent.key == "choices" {
			return false
		}
	}
	return true
}

// textName names the text that t is a piece of.
func (t *token) textName() string {
	var name strings.Builder
	name.WriteString(t.key + " ")
	for c := t.in; c != nil; c = c.parent {
		name.WriteString(c.place)
		if strings.HasSuffix(c.typ, ".delta") {
			name.WriteString(c.typ)
		}
	}
	return name.String()
}

// A splitText is a text, and the tokens that hold its pieces.
type splitText struct {
	pieces []*token
	joined strings.Builder
}

// splitTexts gathers the texts of a stream.
type splitTexts struct {
	list   []*splitText
	byName map[string]*splitText
}

func (ts *splitTexts) add(t *token) {
	if ts.byName == nil {
		ts.byName = map[string]*splitText{}
	}
	name := t.textName()
	text := ts.byName[name]
	// Some servers give every tool call the same index.
	if text == nil || t.key == "arguments" && strings.HasPrefix(t.text, "{") && isJSON(text.joined.String()) {
		text = new(splitText)
		ts.list, ts.byName[name] = append(ts.list, text), text
	}
	text.pieces = append(text.pieces, t)
	text.joined.WriteString(t.text)
}

// mask masks each text as a whole. The pieces before its first change and after its
// last stay as they are. Of those between, the first gets the text and the rest are emptied.
func (ts *splitTexts) mask(mask func(string) string) {
	for _, text := range ts.list {
		rest, pieces := mask(text.joined.String()), text.pieces
		for len(pieces) > 1 && strings.HasPrefix(rest, pieces[0].text) {
			rest, pieces = rest[len(pieces[0].text):], pieces[1:]
		}
		for last := len(pieces) - 1; last > 0 && strings.HasSuffix(rest, pieces[last].text); last-- {
			rest, pieces = strings.TrimSuffix(rest, pieces[last].text), pieces[:last]
		}
		for _, piece := range pieces {
			piece.masked, rest = rest, ""
		}
	}
}
