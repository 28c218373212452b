package eval

import (
	"encoding/json"
	"slices"
)

// A Transcript is a conversation, with an agent's tool calls and their results.
//
// It decodes from JSON as the OpenAI chat, OpenAI Responses, Anthropic and Gemini
// APIs give their message lists, and from its own encoding. Each item of the
// list becomes one message, so positions carry over.
type Transcript []Message

// A Message is one item of a transcript.
type Message struct {
	// Role is "system", "user", "assistant" or "tool".
	Role string `json:"role"`
	// Text leaves out a model's reasoning. An image or the like is named in brackets.
	Text    string       `json:"content,omitzero"`
	Calls   []ToolCall   `json:"tool_calls,omitzero"`
	Results []ToolResult `json:"tool_results,omitzero"`
}

// A ToolCall is an agent's use of a tool.
type ToolCall struct {
	// ID is the provider's. Real runs reuse ids, so it identifies nothing.
	ID   string `json:"id,omitzero"`
	Name string `json:"name" doc:"shorthand,required"`
	// Args is a JSON object or, if the model wrote something else, that as a JSON string.
	Args json.RawMessage `json:"args,omitzero" doc:"alias=arguments"`
}

// A ToolResult is what a tool gave back.
type ToolResult struct {
	ID string `json:"id,omitzero"`
	// Name is the tool's. In a decoded transcript that does not give it, it is
	// that of the call which the result answers.
	Name    string `json:"name,omitzero"`
	Content string `json:"content"`
	IsError bool   `json:"is_error,omitzero"`
}

// NewTranscript returns the transcript of a provider's message list, given as
// any value that encodes to it, such as a slice of an SDK's messages.
func NewTranscript(messages any) (t Transcript, err error) {
	data, err := json.Marshal(messages)
	if err == nil {
		err = t.UnmarshalJSON(data)
	}
	return t, err
}

// ToolCalls returns every call, in order.
func (t Transcript) ToolCalls() []ToolCall {
	var calls []ToolCall
	for _, m := range t {
		calls = append(calls, m.Calls...)
	}
	return calls
}

// FinalText returns the last thing that the assistant said.
func (t Transcript) FinalText() string {
	for _, m := range slices.Backward(t) {
		if m.Role == "assistant" && m.Text != "" {
			return m.Text
		}
	}
	return ""
}

// nameResults gives each result the name of the call that it answers: the first
// with its id that is still open, in the latest run of calls.
func (t Transcript) nameResults() {
	var open []ToolCall
	answered := false
	for _, m := range t {
		if len(m.Calls) > 0 && answered {
			open, answered = nil, false
		}
		open = append(open, m.Calls...)
		for i := range m.Results {
			r := &m.Results[i]
			answered = true
			if at := slices.IndexFunc(open, func(c ToolCall) bool { return c.ID == r.ID }); at >= 0 {
				if r.Name == "" {
					r.Name = open[at].Name
				}
				open = slices.Delete(open, at, at+1)
			}
		}
	}
}
