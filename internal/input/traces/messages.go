package traces

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
)

// The roles of a message.
const (
	system    = "system"
	user      = "user"
	assistant = "assistant"
	tool      = "tool"
)

var (
	errCut    = errors.New("the JSON is cut short or damaged; raise the exporter's limit on the length of an attribute")
	errStream = errors.New("the reply is a raw stream of events; log the assembled reply")
)

func said(role, words string) eval.Transcript {
	if text.Blank(words) {
		return nil
	}
	return eval.Transcript{{Role: role, Text: words}}
}

// lastQuestion returns the index of the user's last message, or -1. It is also -1 if that message was
// recorded without its content, as an earlier one must not pass for the question.
func lastQuestion(t eval.Transcript) int {
	for i, m := range slices.Backward(t) {
		if m.Role == user && (m.Results == nil || m.Text != "") {
			return either(text.Blank(m.Text), -1, i)
		}
	}
	return -1
}

// readMessages reads messages in any shape that a transcript has. Those with no role get the given one.
func readMessages(role string, items ...*value) (t eval.Transcript, err error) {
	var kept []*value
	called := map[string]bool{}
	for _, m := range items {
		for _, c := range functionCalls(m.get("toolcalls")) {
			called[c.Name] = speakers[c.Name] == ""
		}
		switch {
		case called[m.get("role").text()]: // for LangChain, Langfuse gives a result its tool's name as a role
			m = objectOf(textValue(tool).named("role"), m.get("role").named("name"), m.get("content"), m.get("toolcallid"))
		case m.isText():
			m = objectOf(textValue(role).named("role"), m.named("content"))
		case m.get("role").text() == tool && m.get("content").get("type").text() == "function":
			continue // Langfuse lists the tools that were offered as messages
		case m.isObject() && m.get("role", "type", "kind", "message") == nil:
			m = objectOf(append(slices.Clip(m.items), textValue(role).named("role"))...)
		}
		kept = append(kept, m)
	}
	err = t.UnmarshalJSON([]byte(listOf(kept...).text()))
	return slices.DeleteFunc(t, func(m eval.Message) bool { return isEmpty(m) && m.Role != user }), err
}

func isEmpty(m eval.Message) bool { return m.Text == "" && m.Calls == nil && m.Results == nil }

// messageList reads a value that must be a list of messages, or its JSON.
func messageList(role string, v *value) (eval.Transcript, error) {
	switch v = v.decoded(); {
	case v == nil:
		return nil, nil
	case isCut(v):
		return nil, errCut
	case !v.isList():
		return readMessages(role, v)
	case v.first().isList(): // LangChain's batch of one
		v = v.first()
	}
	return readMessages(role, v.items...)
}

// isCut reports whether v is text that starts as JSON does, and so did not decode.
func isCut(v *value) bool {
	if !v.isText() {
		return false
	}
	start := strings.Join(strings.Fields(string(v.raw[1:min(len(v.raw), 40)])), "")
	start = strings.TrimLeft(strings.ReplaceAll(start, `\n`, ""), "[")
	return strings.HasPrefix(start, `{\"`)
}

// instructions reads a system prompt: text, a list of parts, or Gemini's content.
func instructions(v *value) eval.Transcript {
	if v == nil {
		return nil
	}
	parts := cmp.Or(v.decoded().get("parts"), v.decoded())
	if t, err := readMessages(system, objectOf(parts.named("content"))); err == nil {
		return t
	}
	return said(system, v.text())
}

// requestMessages reads what a model was asked: a provider's request, a list of messages, or a prompt.
func requestMessages(given *value) (eval.Transcript, error) {
	v := given.decoded()
	if !v.isObject() || v.get("role") != nil {
		return messageList(user, v)
	}
	if len(v.items) == 0 {
		return nil, nil
	}
	asked := cmp.Or(v.get("messages", "contents", "input", "prompt", "prompts"), v.get("kwargs").get("messages"), v.get("args").first())
	if asked == nil {
		return nil, errors.New("the request has no messages, only " + keysOf(v))
	}
	t, err := said(user, asked.text()), error(nil)
	if !asked.isText() || v.get("messages", "contents") != nil {
		t, err = messageList(user, asked)
	}
	return slices.Concat(instructions(cmp.Or(v.get("system", "instructions", "systeminstruction"), v.get("config").get("systeminstruction"))), t), err
}

// responseMessages reads what a model replied: a provider's response, messages, or the text itself.
func responseMessages(given *value) (eval.Transcript, error) {
	v := given.decoded()
	first := v.get("choices", "candidates", "generations").first()
	first = cmp.Or(first.first(), first)
	switch {
	case v.isText() && endpoint.IsStream([]byte(v.text())):
		return nil, errStream
	case first.get("message", "content") != nil:
		return readMessages(assistant, first.get("message", "content"))
	case first.get("text") != nil:
		return said(assistant, first.get("text").text()), nil
	case v.get("choices", "candidates").isList(), v.isObject() && len(v.items) == 0:
		return nil, nil
	case v.get("output").get("message") != nil:
		return readMessages(assistant, v.get("output").get("message"))
	case v.get("output").isList() && v.get("object", "usage", "model") != nil:
		return readMessages(assistant, v.get("output").items...)
	case isMessage(v.get("message")), v.get("content").get("parts") != nil:
		return readMessages(assistant, v.get("message", "content"))
	case v.get("toolcalls").isList() && v.get("role") == nil:
		return readMessages(assistant, objectOf(v.get("toolcalls"), v.get("content", "text").named("content")))
	case isMessage(v):
		return readMessages(assistant, v)
	case isMessage(v.first()), strings.HasSuffix(v.first().get("type").text(), "_call"), v.first().get("type").text() == "reasoning":
		return readMessages(assistant, v.items...)
	case v.first().get("toolname", "tool.name") != nil:
		return eval.Transcript{{Role: assistant, Calls: listedCalls(v)}}, nil
	}
	return said(assistant, given.text()), nil
}

// isMessage tells a message from a structured answer, which may well have a role too.
func isMessage(v *value) bool {
	_, known := speakers[strings.ToLower(v.get("role", "type").text())]
	return known && v.get("content", "parts", "toolcalls", "text") != nil || v.get("lc") != nil && v.get("kwargs") != nil
}

// speakers maps the names that instrumentations give to roles.
var speakers = map[string]string{
	"system": system, "developer": system, "user": user, "human": user,
	"assistant": assistant, "ai": assistant, "model": assistant, "chatbot": assistant,
	"tool": tool, "function": tool, "tool-call": assistant, "tool-response": tool,
}

// listedCalls reads the lists of calls that Vercel and any-agent write.
func listedCalls(v *value) (calls []eval.ToolCall) {
	for _, c := range v.decoded().list() {
		calls = append(calls, newCall(c.get("toolcallid"), c.get("toolname", "tool.name"), c.get("input", "args", "tool.args")))
	}
	return calls
}

// contentOf reads the content of a message, which some instrumentations write as the JSON
// of its parts. Any other JSON is what was said.
func contentOf(role string, v *value) eval.Transcript {
	if parts := v.decoded(); parts.first().isObject() {
		first := parts.first()
		if first.get("type") != nil || len(first.items) == 1 && first.get("text", "tooluse", "toolresult", "reasoningcontent", "image") != nil {
			if t, err := readMessages(role, objectOf(parts.named("content"))); err == nil {
				return t
			}
		}
	}
	return said(role, v.text())
}

// assemble makes one message from pieces that were recorded apart. resultOf is the id of the call that it answers.
func assemble(role string, content eval.Transcript, calls []eval.ToolCall, resultOf string) eval.Transcript {
	if len(content) == 0 && len(calls) == 0 && role != user {
		return nil
	} else if len(content) == 0 {
		content = eval.Transcript{{Role: role}}
	}
	m := &content[len(content)-1]
	if len(m.Calls) == 0 { // or else the content had them too
		m.Calls = calls
	}
	if role == tool && m.Results == nil {
		m.Results, m.Text = []eval.ToolResult{{Content: m.Text}}, ""
	}
	if len(m.Results) == 1 {
		m.Results[0].ID = cmp.Or(m.Results[0].ID, resultOf)
	}
	return content
}
