// Package llm is the small interface between Assay and a language model, and the
// clients for OpenAI, Anthropic, Gemini, Bedrock, Vertex AI and a program of your own.
//
// A client makes one request for each call. A suite adds the timeout, the
// retries and the bound on concurrency that its policy sets, so a [Model] of
// your own gets them too.
package llm

import (
	"context"
	"encoding/json"
)

// A Model answers requests. It must be safe for concurrent use.
type Model interface {
	// Complete returns the model's complete reply. If the reply was cut off or
	// refused, it returns an [*Error] along with any text and usage received.
	Complete(ctx context.Context, req Request) (Reply, error)
}

// Func adapts a function to the [Model] interface.
type Func func(ctx context.Context, req Request) (Reply, error)

// Complete calls f.
func (f Func) Complete(ctx context.Context, req Request) (Reply, error) { return f(ctx, req) }

// A Request is what a model is asked.
type Request struct {
	// System holds the instructions.
	System string
	// Messages is the conversation, which ends with the user's turn.
	Messages []Message
	// Schema, if set, is the JSON Schema that the reply's text must satisfy.
	Schema json.RawMessage
	// Attachments are the messages' images and PDFs. Only a [Multimodal] is given any.
	Attachments []Attachment
}

// A Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"` // "user" or "assistant"
	Content string `json:"content"`
}

// A Reply is what a model said.
type Reply struct {
	// Text is the reply, without any reasoning that the provider returns separately.
	Text string
	// Usage counts the call's tokens.
	Usage Usage
}

// Usage counts the tokens of a call. The zero Usage means that they are unknown.
type Usage struct {
	// Input counts the whole prompt, cached or not.
	Input int `json:"input_tokens"`
	// Cached is the part of Input that was read from the provider's cache.
	Cached int `json:"cached_tokens,omitzero"`
	// CacheWrite is the part of Input that was written to the provider's cache.
	CacheWrite int `json:"cache_write_tokens,omitzero"`
	// Output counts the reply, reasoning included.
	Output int `json:"output_tokens"`
}

// An Embedder turns texts into vectors. It must be safe for concurrent use.
type Embedder interface {
	// Embed returns a vector for each text, in order.
	Embed(ctx context.Context, texts []string) ([][]float32, Usage, error)
}
