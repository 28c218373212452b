package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
)

// openAI is the chat completions protocol, which many other servers speak too.
type openAI struct{}

func (openAI) defaults() endpoint {
	return endpoint{
		baseURL:    "https://api.openai.com/v1",
		baseURLEnv: "OPENAI_BASE_URL",
		keyEnvs:    []string{"OPENAI_API_KEY"},
		authorize:  func(h http.Header, key string) { h.Set("Authorization", "Bearer "+key) },
	}
}

type openAIRequest struct {
	Model               string       `json:"model"`
	Messages            []Message    `json:"messages"`
	Temperature         *float64     `json:"temperature,omitzero"`
	MaxCompletionTokens int          `json:"max_completion_tokens,omitzero"`
	ReasoningEffort     string       `json:"reasoning_effort,omitzero"`
	ResponseFormat      openAIFormat `json:"response_format,omitzero"`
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
		Messages:            req.Messages,
		Temperature:         cfg.Temperature,
		MaxCompletionTokens: cfg.MaxTokens,
		ReasoningEffort:     cfg.ReasoningEffort,
	}
	if req.System != "" {
		body.Messages = append([]Message{{Role: "system", Content: req.System}}, req.Messages...)
	}
	if req.Schema != nil {
		body.ResponseFormat = openAIFormat{"json_schema", openAISchema{"reply", true, req.Schema}}
	}
	return "chat/completions", body
}

func (openAI) decode(data []byte) (Reply, error) {
	var body struct {
		Choices []struct {
			Message struct {
				Content string `json:"content"`
				Refusal string `json:"refusal"`
			} `json:"message"`
			FinishReason string `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			Prompt     int `json:"prompt_tokens"`
			Completion int `json:"completion_tokens"`
			Details    struct {
				Cached     int `json:"cached_tokens"`
				CacheWrite int `json:"cache_write_tokens"`
			} `json:"prompt_tokens_details"`
		} `json:"usage"`
	}
	if err := unmarshal(data, &body); err != nil || len(body.Choices) == 0 {
		return Reply{}, cmp.Or(err, errors.New("no choices"))
	}
	choice, u := body.Choices[0], body.Usage
	reply := Reply{choice.Message.Content, Usage{u.Prompt, u.Details.Cached, u.Details.CacheWrite, u.Completion}}
	switch {
	case choice.Message.Refusal != "":
		return reply, &Error{Kind: Refused, Message: choice.Message.Refusal}
	case choice.FinishReason == "stop":
		return reply, nil
	case choice.FinishReason == "length":
		return reply, stopped(CutOff, choice.FinishReason)
	case choice.FinishReason == "content_filter":
		return reply, stopped(Refused, choice.FinishReason)
	}
	return reply, stopped(Unfinished, choice.FinishReason)
}
