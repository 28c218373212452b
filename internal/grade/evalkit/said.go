package evalkit

import (
	"slices"
	"strings"

	"example.com/assay/eval"
)

// Since returns the messages of t that respond to c's input. A target may give
// those alone, or the whole conversation. Nothing that the assistant said or did
// is left out unless it is in c's history, in that order.
func Since(c eval.Case, t eval.Transcript) eval.Transcript {
	history, start := c.History, 0
	for i, m := range t {
		if m.Role == "system" {
			continue
		}
		at := slices.IndexFunc(history, func(old eval.Message) bool { return repeats(m, old) })
		switch {
		case m.Role == "user" && len(m.Calls)+len(m.Results) == 0:
			if start = i + 1; at < 0 && strings.Contains(m.Text, c.Input) {
				return t[start:]
			}
		case at < 0, start == 0 && slices.ContainsFunc(history[:at], isUsers):
			return t[start:] // with no user before it, it is a new message that looks like an old one
		}
		history = history[at+1:]
	}
	return t[start:]
}

func isUsers(m eval.Message) bool { return m.Role == "user" }

// repeats reports whether m holds nothing that old does not. An app may add to what the user said.
func repeats(m, old eval.Message) bool {
	if m.Role != old.Role {
		return false
	}
	if m.Role == "user" {
		return strings.Contains(m.Text, old.Text)
	}
	isNew := func(call eval.ToolCall) bool {
		return !slices.ContainsFunc(old.Calls, func(c eval.ToolCall) bool { return c.Name == call.Name && string(c.Args) == string(call.Args) })
	}
	return (m.Text == "" || strings.TrimSpace(m.Text) == strings.TrimSpace(old.Text)) && !slices.ContainsFunc(m.Calls, isNew)
}

// Messages returns the output's transcript, less the history that the case began with.
func Messages(c eval.Case, out eval.Output) eval.Transcript {
	if len(c.History) == 0 {
		return out.Transcript
	}
	return Since(c, out.Transcript)
}

// Texts returns all that the assistant said beside the answer.
func Texts(c eval.Case, out eval.Output) (texts []string) {
	for _, m := range Messages(c, out) {
		if m.Role == "assistant" && m.Text != "" && m.Text != out.Answer {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// Calls returns the output's list of tool calls, and then those in its transcript
// that the list lacks. known is false if the output reports neither.
func Calls(c eval.Case, out eval.Output) (calls []eval.ToolCall, known bool) {
	// A conversation always has a transcript, so only its list shows that a turn reported calls.
	if out.ToolCalls == nil && (len(out.Transcript) == 0 || len(c.Turns) > 0) {
		return nil, false
	}
	listed := map[string]int{}
	for _, call := range out.ToolCalls {
		listed[call.Name]++
	}
	calls = slices.Clone(out.ToolCalls)
	for _, call := range Messages(c, out).ToolCalls() {
		if listed[call.Name]--; listed[call.Name] < 0 {
			calls = append(calls, call)
		}
	}
	return calls, true
}
