package wire

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// ToolCalls returns the tool calls that a whole reply makes, in all of its choices.
// said is false for a reply in which no model speaks, such as embeddings. A reply
// whose shape is not understood is an error.
func ToolCalls(body []byte) (calls []eval.ToolCall, said bool, err error) {
	messages, known := readerOf(body)
	switch {
	case !known, messages == nil && mentionsCall(body):
		return nil, false, fmt.Errorf("the reply is not in a form that Assay knows: %s", wording.Quote(string(body)))
	case messages == nil:
		return nil, false, nil
	case !mayCall(body):
		return nil, true, nil
	case bytes.Contains(body, []byte(`"partialArgs"`)):
		return nil, true, errors.New("the reply streams a tool's arguments as partialArgs, which Assay does not assemble")
	}
	var t eval.Transcript
	if err := t.UnmarshalJSON(join("[", messages(), "]")); err != nil {
		return nil, true, fmt.Errorf("reading the reply: %w", err)
	}
	if calls = t.ToolCalls(); calls == nil && announcesCall.Match(body) {
		return nil, true, errors.New("the reply says that it calls a tool, but has no call where its API puts them")
	}
	return calls, true, nil
}

var announcesCall = regexp.MustCompile(`"(finish_reason|stop_reason|stopReason)":\s*"(tool_calls|function_call|tool_use|TOOL_CALL)"|"(tool_calls|toolCalls|function_calls?|functionCalls?|tool_use|toolUse)":[\s\[]*\{`)

// readerOf returns the function that gives a reply's messages, or nil if no model speaks in it.
func readerOf(body []byte) (messages func() []value, known bool) {
	v := value(body)
	switch {
	case endpoint.IsStream(body), isLines(v), v.kind() == '[' && v.first().kind() == '{':
		if p := protocolOf(events(body)); p != nil && p.messages == nil {
			return nil, true
		} else if p != nil {
			return func() []value { return p.messages(slices.Collect(events(body))) }, true
		}
		if v.kind() != '[' {
			return nil, false
		}
		v = v.first() // Hugging Face answers with a list
	case v.kind() == '"':
		return nil, false // it may wrap any reply
	case v.kind() != '{':
		return nil, true // audio, an image, a transcription or a list of vectors
	}
	read, known := shapeOf(v)
	if read == nil {
		return nil, known
	}
	return func() []value { return read(v) }, true
}

// isLines reports whether v is an object on one line, and then another.
func isLines(v value) bool {
	first, rest, _ := bytes.Cut(v, []byte("\n"))
	return v.kind() == '{' && value(rest).kind() == '{' && value(first).isValid()
}

// mayCall is a quick test of whether a reply makes a call. It has false positives, but
// no false negatives: a part of a type that is new to it may be a call.
func mayCall(body []byte) bool {
	for rest := range after(body, `ype"`) {
		if rest, isKey := cutColon(rest); isKey && value(rest).kind() == '"' {
			if typ, _, _ := bytes.Cut(rest[1:], []byte(`"`)); !plainTypes[string(typ)] {
				return true
			}
		}
	}
	return mentionsCall(body)
}

// plainTypes are the types of events, parts and settings that are not calls. A type
// that is missing here costs only time.
var plainTypes = text.Set(`message text output_text refusal thinking redacted_thinking reasoning reasoning_text summary_text
	thought thought_summary thought_signature model_output url_citation reasoning.text reasoning.summary reasoning.encrypted
	function json_schema json_object object array string number integer boolean null
	message_start message_delta message_stop content_block_start content_block_delta content_block_stop ping
	text_delta thinking_delta signature_delta
	response.created response.in_progress response.completed response.incomplete response.output_item.added response.output_item.done
	response.content_part.added response.content_part.done response.output_text.delta response.output_text.done
	response.reasoning_summary_part.added response.reasoning_summary_part.done
	response.reasoning_summary_text.delta response.reasoning_summary_text.done
	interaction.created interaction.status_update interaction.completed step.start step.delta step.stop
	message-start content-start content-delta content-end message-end stream-start text-generation stream-end`)

// mentionsCall reports whether data has a key or a type that names a call, other than a
// key with nothing under it. Each search starts with a byte that is rare, to be fast.
func mentionsCall(data []byte) bool {
	for _, ending := range []string{`_call"`, `_calls"`, `Call"`, `Calls"`, `_use"`, `Use"`, `Code"`, `_tools"`} {
		for rest := range after(data, ending) {
			rest, isKey := cutColon(rest)
			if kind := value(rest).kind(); !isKey || kind == '{' || kind == '"' || kind == '[' && !bytes.HasPrefix(rest, []byte("[]")) {
				return true
			}
		}
	}
	return false
}

// after yields what follows each occurrence of s in data.
func after(data []byte, s string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest, found := data, true; found; {
			_, rest, found = bytes.Cut(rest, []byte(s))
			found = found && yield(rest)
		}
	}
}

func cutColon(data []byte) (rest []byte, found bool) {
	const space = " \t\r\n"
	rest, found = bytes.CutPrefix(bytes.TrimLeft(data, space), []byte(":"))
	return bytes.TrimLeft(rest, space), found
}
