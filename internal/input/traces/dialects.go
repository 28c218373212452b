package traces

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/assay/eval"
)

// A dialect reads one side of a model call from a span: its input, or else its output.
// It returns nothing if the span is not in that dialect.
type dialect func(s *span, input bool) (eval.Transcript, error)

// dialects are tried in order, as a span may have several. The first that gives messages wins.
var dialects = []dialect{genAI, genAIEvents, openInference, openLLMetry, vercel, adk, awsRecords, asGiven}

// readTalk reads the messages of a model call. An error stands only if no dialect can read them.
func (st *step) readTalk(s *span) {
	st.in, st.inErr = firstOf(dialects, s, true)
	st.out, st.outErr = firstOf(dialects, s, false)
	for i, m := range st.out { // Koog writes a reply's calls as its text
		if strings.HasPrefix(m.Text, `[{"function":`) && m.Calls == nil {
			if calls := functionCalls(textValue(m.Text)); calls != nil {
				st.out[i].Text, st.out[i].Calls = "", calls
			}
		}
	}
	if len(st.in) > 0 && st.in[0].Role != system {
		st.in = append(instructions(s.attributes.get("gen_ai.system_instructions")), st.in...)
	}
}

func firstOf(dialects []dialect, s *span, input bool) (partial eval.Transcript, first error) {
	for _, read := range dialects {
		t, err := read(s, input)
		if err == nil && len(t) > 0 && (!input || lastQuestion(t) >= 0) {
			return t, nil
		} else if err == nil && len(t) > 0 && partial == nil {
			partial = t
		}
		first = cmp.Or(first, err)
	}
	return partial, either(partial == nil, first, nil)
}

func either[T any](input bool, in, out T) T {
	if input {
		return in
	}
	return out
}

// within says which attribute an error is about.
func within(key string, t eval.Transcript, err error) (eval.Transcript, error) {
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return t, nil
}

// genAI reads the attributes of OpenTelemetry's conventions.
func genAI(s *span, input bool) (eval.Transcript, error) {
	key := either(input, "gen_ai.input.messages", "gen_ai.output.messages")
	t, err := messageList(either(input, user, assistant), s.attributes.get(key))
	return within(key, t, err)
}

// liftEvents gives a span the attributes that came in its events, and the events that came in its attributes.
func liftEvents(s *span) {
	for _, item := range s.attributes.get("events").decoded().list() { // Pydantic AI's first form
		s.events = append(s.events, event{name: item.get("event.name").text(), body: item})
	}
	for _, e := range s.events {
		if e.name == "gen_ai.client.inference.operation.details" || strings.HasPrefix(e.name, "gen_ai.content.") {
			for _, from := range []attributes{e.attributes, readAttributes(e.body)} {
				for key, v := range from {
					s.attributes[key] = cmp.Or(s.attributes[key], v)
				}
			}
		}
	}
}

// genAIEvents reads the form of the conventions that has an event for each message.
func genAIEvents(s *span, input bool) (t eval.Transcript, _ error) {
	for _, e := range s.events {
		name, ours := strings.CutPrefix(e.name, "gen_ai.")
		role := speakers[strings.TrimSuffix(name, ".message")]
		if !ours || input && role == "" || !input && name != "choice" {
			continue
		}
		m := cmp.Or(e.attributes.get("gen_ai.event.content").decoded(), e.body)
		if m == nil || m.isObject() && len(m.items) == 0 {
			m = objectOf(e.attributes["content"].named("content"), e.attributes["message"].named("message"),
				e.attributes["tool_calls"].named("tool_calls"), e.attributes["id"].named("id"), e.attributes["index"].named("index"))
		}
		if !input && m.get("index").number() > 0 {
			continue // an alternative reply
		}
		read, err := eventMessage(cmp.Or(role, assistant), m)
		if err != nil {
			return within(e.name, nil, err)
		}
		t = append(t, read...)
	}
	return t, nil
}

func eventMessage(role string, body *value) (eval.Transcript, error) {
	m := cmp.Or(body.get("message"), body)
	content := m
	if m.isObject() {
		content = m.get("content")
	}
	if content.get("parts") != nil { // ADK logs Gemini's content
		return readMessages(role, content)
	}
	calls := functionCalls(cmp.Or(m.get("toolcalls"), body.get("toolcalls")))
	if content.text() == "<elided>" {
		content = nil
	}
	return assemble(role, contentOf(role, content), calls, m.get("toolcallid", "id").text()), nil
}

// functionCalls reads a list of calls in OpenAI's form.
func functionCalls(v *value) (calls []eval.ToolCall) {
	for _, c := range v.decoded().list() {
		f := cmp.Or(c.get("function"), c)
		calls = append(calls, newCall(c.get("id"), f.get("name"), f.get("arguments")))
	}
	return calls
}

// awsRecords reads the log records to which AWS's distribution moves a span's content.
func awsRecords(s *span, input bool) (t eval.Transcript, _ error) {
	for _, e := range s.events {
		for _, m := range e.body.get(either(input, "input", "output")).get("messages").list() {
			role, err := flatRole(m.get("role"), input)
			var read eval.Transcript
			if content := m.get("content"); err == nil && content.isText() && content.decoded().isObject() {
				read, err = either(input, requestMessages, responseMessages)(content)
			} else if err == nil {
				read, err = eventMessage(role, content)
			}
			if err != nil {
				return within("a log record's body", nil, err)
			}
			t = append(t, read...)
		}
	}
	return t, nil
}

// flatRole reads the role of a message that is spread over attributes.
func flatRole(v *value, input bool) (string, error) {
	name := strings.TrimPrefix(strings.ToLower(v.text()), "messagerole.")
	if name == "" || name == "unknown" {
		return either(input, user, assistant), nil
	} else if speakers[name] == "" {
		return "", fmt.Errorf("the role %q is not system, user, assistant or tool", name)
	}
	return speakers[name], nil
}

func openInference(s *span, input bool) (t eval.Transcript, _ error) {
	key := either(input, "llm.input_messages", "llm.output_messages")
	for _, m := range s.attributes.indexed(key) {
		role, err := flatRole(m.get("message.role"), input)
		if err != nil {
			return within(key, nil, err)
		}
		var lines []string
		if whole := m.get("message.content"); whole != nil {
			lines = append(lines, whole.text())
		}
		for i := 0; m.get("message.content."+strconv.Itoa(i)) != nil && !m.get("message.content").isList(); i++ {
			lines = append(lines, m.get("message.content."+strconv.Itoa(i)).text())
		}
		for _, part := range m.indexed("message.contents") {
			switch kind, words := part.get("message_content.type").text(), part.get("message_content.text").text(); {
			case kind == "reasoning", kind == "tool_use", len(lines) > 0 && words == lines[0]:
			case words != "":
				lines = append(lines, words)
			case kind != "text" && kind != "":
				lines = append(lines, "["+kind+"]")
			}
		}
		var calls []eval.ToolCall
		for _, c := range m.indexed("message.tool_calls") {
			calls = append(calls, newCall(c.get("tool_call.id"), c.get("tool_call.function.name"), c.get("tool_call.function.arguments")))
		}
		if name := m.get("message.function_call_name"); name != nil {
			calls = append(calls, newCall(nil, name, m.get("message.function_call_arguments_json")))
		}
		resultOf := m.get("message.tool_call_id").text()
		if resultOf != "" && role == user { // Anthropic's results are in the user's messages
			role = tool
		}
		t = append(t, assemble(role, said(role, strings.Join(lines, "\n")), calls, resultOf)...)
	}
	return t, nil
}

// openLLMetry reads OpenLLMetry's numbered attributes, and the whole prompt or completion that others put under the same names.
func openLLMetry(s *span, input bool) (t eval.Transcript, _ error) {
	key := either(input, "gen_ai.prompt", "gen_ai.completion")
	messages := s.attributes.indexed(key)
	if len(messages) == 0 {
		t, err := either(input, promptMessages, responseMessages)(s.attributes.get(key))
		return within(key, t, err)
	}
	for _, m := range messages {
		role, err := flatRole(m.get("role"), input)
		if role == "" && m.get("role").text() == "thinking" {
			continue
		} else if err != nil {
			return within(key, nil, err)
		}
		var calls []eval.ToolCall
		for _, c := range m.indexed("tool_calls") {
			calls = append(calls, newCall(c.get("id"), c.get("name", "function.name"), c.get("arguments", "function.arguments")))
		}
		if name := m.get("function_call.name"); name != nil {
			calls = append(calls, newCall(nil, name, m.get("function_call.arguments")))
		}
		content := m.get("content", "refusal", "user")
		if calls != nil && (content.text() == "null" || content.text() == "None") {
			content = nil
		}
		t = append(t, assemble(role, contentOf(role, content), calls, m.get("tool_call_id").text())...)
	}
	return t, nil
}

// promptMessages is like [requestMessages], but also reads a conversation that was joined into lines such as "user: Hello".
func promptMessages(v *value) (eval.Transcript, error) {
	label := func(line string) (role, rest string) {
		name, rest, _ := strings.Cut(line, ": ")
		return speakers[name], rest
	}
	if role, _ := label(v.text()); !v.isText() || role == "" {
		return requestMessages(v)
	}
	var joined, t eval.Transcript
	for line := range strings.SplitSeq(v.text(), "\n") {
		if role, rest := label(line); role != "" {
			joined = append(joined, eval.Message{Role: role, Text: rest})
		} else if len(joined) > 0 {
			joined[len(joined)-1].Text += "\n" + line
		}
	}
	for _, m := range joined {
		t = append(t, assemble(m.Role, said(m.Role, m.Text), nil, "")...)
	}
	return t, nil
}

func vercel(s *span, input bool) (eval.Transcript, error) {
	a := s.attributes
	if input {
		t, err := messageList(user, a.get("ai.prompt.messages"))
		return within("ai.prompt.messages", t, err)
	}
	calls := a.get("ai.response.toolCalls", "ai.result.toolCalls")
	if isCut(calls.decoded()) {
		return within("ai.response.toolCalls", nil, errCut)
	}
	words := a.get("ai.response.text", "ai.response.object", "ai.result.text", "ai.result.object").text()
	return assemble(assistant, said(assistant, words), listedCalls(calls), ""), nil
}

const adkRequest = "gcp.vertex.agent.llm_request"

// adk reads the request and response that Google's Agent Development Kit records.
func adk(s *span, input bool) (eval.Transcript, error) {
	key := either(input, adkRequest, "gcp.vertex.agent.llm_response")
	v := s.attributes.get(key).decoded()
	if isCut(v) {
		return within(key, nil, errCut)
	} else if !input && v.get("content") == nil {
		return nil, nil
	}
	t, err := either(input, requestMessages, responseMessages)(v)
	return within(key, t, err)
}

// asGiven reads the input or output that a span has in no fixed form.
func asGiven(s *span, input bool) (eval.Transcript, error) {
	for _, key := range either(input, inputKeys, outputKeys) {
		if v := s.attributes.get(key); v != nil {
			if isCut(v.decoded()) {
				return within(key, nil, errCut)
			}
			t, err := either(input, promptMessages, responseMessages)(v)
			return within(key, t, err)
		}
	}
	return nil, nil
}
