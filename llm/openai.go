package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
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

// openAIStops has the words of other servers too, such as Together's eos and Mistral's model_length.
var openAIStops = stopReasons{
	whole:   "stop eos eos_token end_turn stop_sequence",
	cutOff:  "length max_tokens model_length",
	refused: "content_filter",
}

// onlyReasoning describes a reply that the server took for thinking. A verdict in it may be only a draft, so it is not read.
const onlyReasoning = "it is empty, and the server gave all of the model's text as reasoning"

func (openAI) decode(data []byte) (string, error) {
	var body struct {
		Choices []struct {
			Message struct {
				Content          jsontext.Value `json:"content"`
				Refusal          string         `json:"refusal"`
				Reasoning        any            `json:"reasoning"`
				ReasoningContent any            `json:"reasoning_content"`
			} `json:"message"`
			FinishReason string `json:"finish_reason"`
			Error        struct {
				Message string `json:"message"`
			} `json:"error"` // from OpenRouter, for a failure in mid-reply
		} `json:"choices"`
	}
	if err := unmarshal(data, &body); err != nil || len(body.Choices) == 0 {
		return "", cmp.Or(err, errors.New("no choices"))
	}
	choice, m := body.Choices[0], body.Choices[0].Message
	said, err := openAIText(m.Content)
	if m.Refusal != "" {
		err = &Error{Kind: Refused, Message: m.Refusal}
	}
	if err = cmp.Or(err, openAIStops.check(choice.FinishReason, choice.Error.Message)); err != nil || !text.Blank(said) {
		return said, err
	}
	for _, reasoning := range []any{m.ReasoningContent, m.Reasoning} {
		if s, _ := reasoning.(string); !text.Blank(s) {
			return said, &Error{Kind: Unfinished, Message: onlyReasoning + " (reasoning_content)"}
		}
	}
	return said, nil
}

// openAIText returns the text of a message's content, which some servers give as a list of chunks.
func openAIText(content jsontext.Value) (said string, _ error) {
	if content == nil {
		return "", nil
	} else if content.Kind() != '[' {
		err := unmarshal(content, &said)
		return said, err
	}
	var chunks []struct {
		Type    string `json:"type"`
		Text    any    `json:"text"`
		Refusal string `json:"refusal"`
	}
	if err := unmarshal(content, &chunks); err != nil {
		return "", err
	}
	for _, chunk := range chunks {
		switch s, isText := chunk.Text.(string); {
		case isText && slices.Contains([]string{"text", "output_text", ""}, chunk.Type):
			said += s
		case chunk.Type == "refusal":
			return said, &Error{Kind: Refused, Message: chunk.Refusal}
		case !containsAny(chunk.Type, "thinking", "reasoning", "reference"):
			return said, &Error{Kind: Unfinished, Message: fmt.Sprintf("its content has a chunk of the type %q, which is not text", chunk.Type)}
		}
	}
	return said, nil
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
