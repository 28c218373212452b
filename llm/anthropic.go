package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"example.com/assay/internal/base/endpoint"
)

// anthropic is the Messages API.
type anthropic struct{}

// anthropicMaxTokens is the default token limit, as this API requires one. It
// leaves room for thinking.
const anthropicMaxTokens = 8192

const anthropicVersion = "2026-10-21"

func (anthropic) endpoint() endpoint.Endpoint { return endpoint.Anthropic }

func (anthropic) header(cfg Config, keyEnv, key string) http.Header {
	h := http.Header{"Anthropic-Version": {anthropicVersion}, "X-Api-Key": {key}}
	if cfg.Temperature != nil {
		h.Set("Anthropic-Version", "2023-06-01") // the last version that accepts a temperature
	}
	if strings.HasSuffix(keyEnv, "_AUTH_TOKEN") {
		h.Del("X-Api-Key")
		h.Set("Authorization", bearer(key))
	}
	return h
}

type anthropicRequest struct {
	Model       string        `json:"model,omitzero"`
	Version     string        `json:"anthropic_version,omitzero"` // on Vertex, in place of the header
	MaxTokens   int           `json:"max_tokens"`
	System      string        `json:"system,omitzero"`
	Messages    []chatMessage `json:"messages"`
	Temperature *float64      `json:"temperature,omitzero"`
	Output      struct {
		Effort string `json:"effort,omitzero"`
		Format struct {
			Type   string          `json:"type"`
			Schema json.RawMessage `json:"schema"`
		} `json:"format,omitzero"`
	} `json:"output_config,omitzero"`
}

func (anthropic) encode(cfg Config, req Request) (string, any) {
	return "v1/messages", anthropicBody(cfg, req)
}

func anthropicBody(cfg Config, req Request) anthropicRequest {
	body := anthropicRequest{
		Model:       cfg.Model,
		MaxTokens:   cmp.Or(cfg.MaxTokens, anthropicMaxTokens),
		System:      req.System,
		Messages:    chatMessages(req, anthropicPart),
		Temperature: cfg.Temperature,
	}
	body.Output.Effort = cfg.ReasoningEffort
	if req.Schema != nil {
		body.Output.Format.Type, body.Output.Format.Schema = "json_schema", req.Schema
	}
	return body
}

func anthropicPart(a Attachment) any {
	kind := "image"
	if a.MediaType == pdf {
		kind = "document"
	}
	return object{"type": kind, "source": object{"type": "base64", "media_type": a.MediaType, "data": a.Data}}
}

var anthropicStops = stopReasons{whole: "end_turn stop_sequence", cutOff: "max_tokens model_context_window_exceeded", refused: "refusal"}

func (anthropic) decode(data []byte) (string, error) {
	var body struct {
		Content []struct {
			Type string `json:"type"`
			Text string `json:"text"`
		} `json:"content"`
		StopReason string `json:"stop_reason"`
		Details    struct {
			Category    string `json:"category"`
			Explanation string `json:"explanation"`
		} `json:"stop_details"`
	}
	if err := unmarshal(data, &body); err != nil || body.Content == nil {
		return "", cmp.Or(err, errors.New("no content"))
	}
	var text strings.Builder
	for _, block := range body.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return text.String(), anthropicStops.check(body.StopReason, strings.Trim(body.Details.Category+": "+body.Details.Explanation, ": "))
}
