// Package prompt builds the parts that the judges' requests share: the material
// and the reply's schema. They are in every recording's key, so a change here
// makes users record again.
package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/text"
)

// A Block is the same type as judge.Block, which this package cannot import.
type Block = struct{ Name, Text string }

// Exchange returns the blocks that most judges are shown: the question, the
// passages, the transcript or tool calls, and the answer.
func Exchange(c eval.Case, out eval.Output) []Block {
	blocks := append(Question(c), Passages(out)...)
	blocks = append(blocks, Messages("message", out.Transcript, 0)...)
	if len(out.Transcript) == 0 {
		blocks = AppendBlock(blocks, "tool calls", Describe(eval.Message{Calls: out.ToolCalls}))
	}
	return append(blocks, Block{"answer", out.Answer})
}

// Question returns the input and the history before it.
func Question(c eval.Case) []Block {
	return AppendBlock(Messages("earlier message", c.History, 0), "question", c.Input)
}

// AttachedEvidence returns what to add to the instructions of a judge that checks an
// answer against its sources. It is empty for a case with no attachments.
func AttachedEvidence(c eval.Case) string {
	if len(c.Attachments) == 0 {
		return ""
	}
	return "\n\nThe user's attachments are sources too: what they show is supported, and needs no citation."
}

// Passages returns a block for each of the output's passages.
func Passages(out eval.Output) (blocks []Block) {
	for _, p := range out.Passages {
		blocks = append(blocks, Block{"passage", passage(p)})
	}
	return blocks
}

// Messages returns a block for each message in t[from:]. Separate blocks keep one message
// from posing as another. Call ids are left out, as they differ on every run.
func Messages(label string, t eval.Transcript, from int) (blocks []Block) {
	for i, m := range t[from:] {
		blocks = append(blocks, Block{fmt.Sprintf("%s m%d, %s", label, from+i+1, m.Role), Describe(m)})
	}
	return blocks
}

// Describe returns a message as text, with its calls and results.
func Describe(m eval.Message) string {
	var lines []string
	if m.Text != "" {
		lines = append(lines, m.Text)
	}
	for _, call := range m.Calls {
		args := string(call.Args)
		if v, err := jsonval.Parse(call.Args); err == nil {
			args = jsonval.String(v)
		}
		lines = append(lines, fmt.Sprintf("[calls %s] %s", call.Name, args))
	}
	for _, r := range m.Results {
		outcome := "returns"
		if r.IsError {
			outcome = "fails"
		}
		lines = append(lines, fmt.Sprintf("[%s %s] %s", cmp.Or(r.Name, "the tool"), outcome, r.Content))
	}
	return strings.Join(lines, "\n")
}

func passage(p eval.Passage) string {
	if text.Blank(p.Text) {
		p.Title, p.Text = "", "(no text)" // a title alone would invite the judge to guess
	}
	var head string
	if p.ID != "" {
		head += "id: " + p.ID + "\n"
	}
	if p.Title != "" {
		head += "title: " + p.Title + "\n"
	}
	return head + "text: " + p.Text
}

// AppendBlock appends a block, unless content is empty.
func AppendBlock(blocks []Block, name, content string) []Block {
	if content == "" {
		return blocks
	}
	return append(blocks, Block{name, content})
}

// Numbered formats items as a list numbered from 1.
func Numbered(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = fmt.Sprintf("%d. %s", i+1, strings.TrimSpace(item))
	}
	return strings.Join(lines, "\n")
}
