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
// the agent SDKs of OpenAI and Anthropic. Only the model's reasoning is dropped: an item
// that cannot be read in full is an error that names it. Each item becomes one message, so
// positions are kept, unless the item has several speakers.
type Transcript []Message

// A Message is one item of a transcript.
type Message struct {
	// Role is "system", "user", "assistant" or "tool".
	Role string `json:"role"`
	// Text is what was said, without a model's reasoning. An attachment appears as its
	// type in brackets, such as [image].
	Text string `json:"content,omitzero"`
	// Calls are the tool calls that the message makes.
	Calls []ToolCall `json:"tool_calls,omitzero"`
	// Results are the tool results that the message carries.
	Results []ToolResult `json:"tool_results,omitzero"`
}

// A ToolCall is an agent's call of a tool, whether the app or the provider runs it.
type ToolCall struct {
	// ID is the provider's id for the call. Real runs reuse ids, so it may not be unique.
	ID string `json:"id,omitzero"`
	// Name is the name of the tool.
	Name string `json:"name" doc:"shorthand,required"`
	// Args holds the arguments as a JSON object. If the model wrote something else, it
	// holds that text as a JSON string.
	Args json.RawMessage `json:"args,omitzero" doc:"alias=arguments"`
}

// A ToolResult is what a tool returned.
type ToolResult struct {
	// ID is the id of the call that this result answers.
	ID string `json:"id,omitzero"`
	// Name is the name of the tool. If a decoded transcript omits it, it is taken from
	// the matching call.
	Name string `json:"name,omitzero"`
	// Content is the result as text, or as JSON if it was structured.
	Content string `json:"content"`
	// IsError reports that the tool failed or the call was denied.
	IsError bool `json:"is_error,omitzero"`
}

// NewTranscript converts a provider's message list to a transcript. messages is any value
// whose JSON encoding is such a list, for example a slice of an SDK's messages.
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

// FinalText returns the text of the assistant's last message that has any, or "".
func (t Transcript) FinalText() string {
	for _, m := range slices.Backward(t) {
		if m.Role == "assistant" && m.Text != "" {
			return m.Text
		}
	}
	return ""
}
