package evalkit

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/input/transcript"
)

// Since returns the messages of t that respond to c's input. A target may return
// just those, or the whole conversation. Assistant messages before the input are
// kept too, unless they repeat c's history or are examples in a prompt.
func Since(c eval.Case, t eval.Transcript) eval.Transcript {
	if !slices.ContainsFunc(t, isUsers) {
		return t // without a look at the history, which grows with each turn
	}
	turn, firstOld := findTurn(c, t)
	if turn < 0 {
		return t
	}
	exact := strings.TrimSpace(t[turn].Text) == strings.TrimSpace(c.Input)
	history := earlier(slices.Clone(c.History))
	var kept eval.Transcript
	seenUser, keeping := false, false
	for i, m := range t[:turn] {
		switch {
		case m.Role == "system":
			continue
		case isUsers(m):
			seenUser, keeping = true, false
		case exact && seenUser && i < min(firstOld, turn): // an example in the prompt
		case m.Role == "assistant":
			// A call before any user message counts as new even if it matches one in the
			// history, unless t repeats the history too.
			couldBeOld := seenUser || firstOld < turn || len(m.Calls) == 0
			keeping = !couldBeOld || !history.take(m)
		}
		if keeping {
			kept = append(kept, m)
		}
	}
	if kept == nil {
		return t[turn+1:]
	}
	if !exact { // this is not exactly the input, and may be a message that the app added, such as a tool's result
		kept = append(kept, t[turn])
	}
	return append(kept, t[turn+1:]...)
}

// findTurn returns the index of the user message that carries c's input, or -1. firstOld
// is the index of the first user message that repeats the history, or len(t).
func findTurn(c eval.Case, t eval.Transcript) (turn, firstOld int) {
	history, allOld := earlier(slices.Clone(c.History)), true
	turn, firstOld = -1, len(t)
	for i, m := range t {
		switch {
		case m.Role == "assistant":
			allOld = history.take(m) && allOld && (turn >= 0 || len(m.Calls) == 0)
			continue
		case !isUsers(m):
			continue
		case history.take(m):
			firstOld = min(firstOld, i)
		case strings.Contains(m.Text, c.Input):
			return i, firstOld
		}
		if allOld { // the best guess so far, in case the app reworded the input
			turn = i
		}
	}
	return turn, firstOld
}

func isUsers(m eval.Message) bool { return m.Role == "user" && len(m.Calls)+len(m.Results) == 0 }

// earlier holds the messages of a history that have not yet been found in a transcript.
type earlier []eval.Message

// take reports whether m repeats one of the messages, and if so removes that one.
func (e earlier) take(m eval.Message) bool {
	i := slices.IndexFunc(e, func(old eval.Message) bool { return repeats(m, old) })
	if i >= 0 {
		e[i] = eval.Message{}
	}
	return i >= 0
}

// repeats reports whether m is a copy of old. It allows for an app that adds text
// to a user message, or drops the reasoning from an assistant message.
func repeats(m, old eval.Message) bool {
	if m.Role != old.Role {
		return false
	}
	if m.Role == "user" {
		return strings.Contains(m.Text, old.Text)
	}
	isNew := func(call eval.ToolCall) bool {
		return !slices.ContainsFunc(old.Calls, func(c eval.ToolCall) bool { return c.Name == call.Name && sameArguments(c.Args, call.Args) })
	}
	return strings.Contains(old.Text, strings.TrimSpace(m.Text)) && !slices.ContainsFunc(m.Calls, isNew)
}

func sameArguments(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	x, _ := jsonval.Parse(transcript.Arguments(a))
	y, _ := jsonval.Parse(transcript.Arguments(b))
	return x != nil && reflect.DeepEqual(x, y)
}

// Messages returns the output's transcript without the history that the case began with.
func Messages(c eval.Case, out eval.Output) eval.Transcript {
	if len(c.History) == 0 {
		return out.Transcript
	}
	return Since(c, out.Transcript)
}

// Texts returns everything that the assistant said other than the answer.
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
	// For a conversation Assay builds the transcript itself, so only
	// ToolCalls shows whether a turn reported its calls.
	if out.ToolCalls == nil && (len(out.Transcript) == 0 || IsConversation(c)) {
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

// IsConversation reports whether Assay joins c's output from several turns.
func IsConversation(c eval.Case) bool { return len(c.Turns) > 0 || c.User != nil }
