// Package prompt builds the parts that the judges' requests share: the material
// and the reply's schema. They are in every recording's key, so a change here
// makes users record again.
package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/phrase"
)

// A Block is the same type as judge.Block, which this package cannot import.
type Block = struct{ Name, Text string }

// Exchange returns the blocks that most judges are shown: the question, the
// passages, the transcript or tool calls, and the answer.
func Exchange(c eval.Case, out eval.Output) []Block {
	blocks := append(Question(c, out), Passages(out)...)
	blocks = append(blocks, Messages("message", out.Transcript, 0)...)
	if len(out.Transcript) == 0 {
		blocks = AppendBlock(blocks, "tool calls", Describe(eval.Message{Calls: out.ToolCalls}))
	}
	return append(blocks, Block{"answer", out.Answer})
}

// Question returns what the app was asked: the history, the goal, and the input or
// each of the user's turns. It holds nothing that the app said in response.
func Question(c eval.Case, out eval.Output) []Block {
	blocks := Messages("earlier message", c.History, 0)
	if c.Goal != c.Input {
		blocks = AppendBlock(blocks, "goal", c.Goal)
	}
	for _, turn := range c.Turns {
		blocks = append(blocks, Block{"question", turn.Input})
	}
	if c.User == nil {
		return AppendBlock(blocks, "question", c.Input)
	}
	for _, m := range out.Transcript[min(len(c.History), len(out.Transcript)):] {
		if m.Role == "user" {
			blocks = AppendBlock(blocks, "question", m.Text)
		}
	}
	return blocks
}

// Answer returns the answer without the reasoning that it starts with.
func Answer(out eval.Output) string {
	answer, _ := phrase.AfterReasoning(out.Answer)
	return answer
}

// RightAnswers returns the case's expected answers, of which any one is right.
func RightAnswers(c eval.Case) []string {
	if len(c.ExpectedAny) > 0 {
		return slices.DeleteFunc(slices.Clone(c.ExpectedAny), text.Blank)
	} else if text.Blank(c.Expected) {
		return nil
	}
	return []string{c.Expected}
}

// Expected returns a block for each of the case's expected answers.
func Expected(c eval.Case) (blocks []Block) {
	for _, answer := range RightAnswers(c) {
		blocks = append(blocks, Block{"expected", answer})
	}
	return blocks
}

// Sources returns what the app had to go on beside the history: its system prompt,
// its passages, and its tool calls with their results.
func Sources(out eval.Output) []Block {
	var system, tools []Block
	for _, m := range out.Transcript {
		if m.Role == "system" {
			system = AppendBlock(system, "system prompt", m.Text)
		}
		// A transcript may repeat the history. Showing a result twice is safer than guessing which are new.
		tools = AppendBlock(tools, "tool call", Describe(eval.Message{Calls: m.Calls}))
		tools = AppendBlock(tools, "tool result", Describe(eval.Message{Results: m.Results}))
	}
	return slices.Concat(system, Passages(out), tools)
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
