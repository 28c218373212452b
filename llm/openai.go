package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"example.com/assay/internal/base/endpoint"
)

// openAI is the chat completions protocol, which many other servers speak too.
type openAI struct{}

func (openAI) endpoint() endpoint.Endpoint { return endpoint.OpenAI }

func (openAI) header(_ Config, _, key string) http.Header {
	return http.Header{"Authorization": {bearer(key)}}
}

type openAIRequest struct {
	Model               string        `json:"model"`
	Messages            []chatMessage `json:"messages"`
	Temperature         *float64      `json:"temperature,omitzero"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitzero"`
	MaxTokens           int           `json:"max_tokens,omitzero"`
	ReasoningEffort     string        `json:"reasoning_effort,omitzero"`
	ResponseFormat      openAIFormat  `json:"response_format,omitzero"`
}

type openAIFormat struct {
	Type   string       `json:"type"`
	Schema openAISchema `json:"json_schema"`
}

type openAISchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

func (openAI) encode(cfg Config, req Request) (string, any) {
	body := openAIRequest{
		Model:               cfg.Model,
		Messages:            chatMessages(req, openAIPart),
		Temperature:         cfg.Temperature,
		MaxCompletionTokens: cfg.MaxTokens,
		ReasoningEffort:     cfg.ReasoningEffort,
	}
	if cfg.MaxTokensField == "max_tokens" {
		body.MaxTokens, body.MaxCompletionTokens = cfg.MaxTokens, 0
	}
	if req.System != "" {
		body.Messages = append([]chatMessage{{"system", req.System}}, body.Messages...)
	}
	if req.Schema != nil {
		body.ResponseFormat = openAIFormat{"json_schema", openAISchema{"reply", true, req.Schema}}
	}
	return "chat/completions", body
}

func openAIPart(a Attachment) any {
	if a.MediaType == pdf { // it needs a name, and the real one could give away the answer
		return object{"type": "file", "file": object{"filename": "attachment.pdf", "file_data": a.dataURL()}}
	}
	return object{"type": "image_url", "image_url": object{"url": a.dataURL()}}
}

func (openAI) decode(data []byte) (string, error) {
	var body struct {
		Choices []struct {
			Message struct {
				Content string `json:"content"`
				Refusal string `json:"refusal"`
			} `json:"message"`
			FinishReason string `json:"finish_reason"`
		} `json:"choices"`
	}
	if err := unmarshal(data, &body); err != nil || len(body.Choices) == 0 {
		return "", cmp.Or(err, errors.New("no choices"))
	}
	choice := body.Choices[0]
	if choice.Message.Refusal != "" {
		return choice.Message.Content, &Error{Kind: Refused, Message: choice.Message.Refusal}
	}
	return choice.Message.Content, stopped(choice.FinishReason, "stop", []string{"length"}, []string{"content_filter"})
}

func (openAI) encodeEmbed(cfg Config, texts []string) (string, any) {
	return "embeddings", map[string]any{"model": cfg.Model, "input": texts}
}

func (openAI) decodeEmbed(data []byte) ([][]float32, error) {
	var body struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	err := unmarshal(data, &body)
	vectors := make([][]float32, len(body.Data))
	for _, item := range body.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	return vectors, err
}
