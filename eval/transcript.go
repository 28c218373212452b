package eval

import (
	"encoding/json"
	"slices"

	"example.com/assay/internal/input/transcript"
)

// A Transcript is a conversation, with an agent's tool calls and their results.
//
// It decodes from its own encoding, and from the message lists of OpenAI, Anthropic,
// Gemini, Bedrock, OpenTelemetry, the Vercel AI SDK, LangChain, Genkit, Pydantic AI and
// the agent SDKs of OpenAI and Anthropic. A list is read whole, but for the model's
// reasoning, or it is an error that names the item. Each item becomes one message,
// unless it holds the words of several speakers, so positions carry over.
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

// A ToolCall is an agent's use of a tool, be it the app's or one that the provider runs.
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

// UnmarshalJSON reads a message list in any of the shapes that [Transcript] names.
func (t *Transcript) UnmarshalJSON(data []byte) error {
	messages, err := transcript.Read(data)
	if messages == nil {
		return err
	}
	*t = make(Transcript, len(messages))
	for i, from := range messages {
		m := Message{Role: from.Role, Text: from.Text}
		for _, c := range from.Calls {
			m.Calls = append(m.Calls, ToolCall{ID: c.ID, Name: c.Name, Args: c.Args})
		}
		for _, r := range from.Results {
			m.Results = append(m.Results, ToolResult(r))
		}
		(*t)[i] = m
	}
	return nil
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
