package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/assay/internal/base/endpoint"
)

// gemini is the generateContent API.
type gemini struct{}

func (gemini) endpoint() endpoint.Endpoint { return endpoint.Gemini }

func (gemini) header(_ Config, _, key string) http.Header {
	return http.Header{"X-Goog-Api-Key": {key}}
}

func geminiModel(cfg Config) string { return strings.TrimPrefix(cfg.Model, "models/") }

// geminiVersion returns the API's version, as Google's SDKs choose it.
func geminiVersion(usual, beta string) string {
	_, version := endpoint.Getenv("GOOGLE_GENAI_API_VERSION")
	if version == "beta" {
		return beta
	}
	return cmp.Or(version, usual)
}

func geminiPath(cfg Config, method string) string {
	return geminiVersion("v1", "v1beta") + "/models/" + url.PathEscape(geminiModel(cfg)) + ":" + method
}

type geminiContent struct {
	Role  string `json:"role,omitzero"`
	Parts []any  `json:"parts"`
}

type geminiPart struct {
	Text         string          `json:"text"`
	Thought      bool            `json:"thought,omitzero"`
	FunctionCall json.RawMessage `json:"functionCall,omitzero"`
}

func geminiMessage(role, text string, attachments ...Attachment) *geminiContent {
	c := &geminiContent{Role: role}
	for _, a := range attachments {
		c.Parts = append(c.Parts, object{"inlineData": object{"mimeType": a.MediaType, "data": a.Data}})
	}
	if text != "" || c.Parts == nil {
		c.Parts = append(c.Parts, geminiPart{Text: text})
	}
	return c
}

type geminiRequest struct {
	System   *geminiContent   `json:"systemInstruction,omitzero"`
	Contents []*geminiContent `json:"contents"`
	Config   struct {
		Temperature *float64        `json:"temperature,omitzero"`
		MaxTokens   int             `json:"maxOutputTokens,omitzero"`
		MIMEType    string          `json:"responseMimeType,omitzero"`
		Schema      json.RawMessage `json:"responseJsonSchema,omitzero"`
		Thinking    struct {
			Level string `json:"thinkingLevel"`
		} `json:"thinkingConfig,omitzero"`
	} `json:"generationConfig,omitzero"`
}

func (gemini) encode(cfg Config, req Request) (string, any) {
	return geminiPath(cfg, "generateContent"), geminiBody(cfg, req)
}

func geminiBody(cfg Config, req Request) (body geminiRequest) {
	if req.System != "" {
		body.System = geminiMessage("", req.System)
	}
	for i, m := range req.Messages {
		body.Contents = append(body.Contents, geminiMessage(strings.Replace(m.Role, "assistant", "model", 1), m.Content, req.attachedTo(i)...))
	}
	body.Config.Temperature, body.Config.MaxTokens, body.Config.Thinking.Level = cfg.Temperature, cfg.MaxTokens, cfg.ReasoningEffort
	if req.Schema != nil {
		body.Config.MIMEType, body.Config.Schema = "application/json", req.Schema
	}
	return body
}

var geminiStops = stopReasons{
	whole:   "stop",
	cutOff:  "max_tokens continuation",
	refused: "safety recitation language blocklist prohibited_content spii escalation model_armor pup_limited_disabled image_safety image_prohibited_content image_recitation",
}

func (gemini) decode(data []byte) (string, error) {
	var body struct {
		Candidates []struct {
			Content struct {
				Parts []geminiPart `json:"parts"`
			} `json:"content"`
			FinishReason  string `json:"finishReason"`
			FinishMessage string `json:"finishMessage"`
		} `json:"candidates"`
		Feedback struct {
			BlockReason string `json:"blockReason"`
		} `json:"promptFeedback"`
	}
	switch err := unmarshal(data, &body); {
	case body.Feedback.BlockReason != "":
		return "", &Error{Kind: Refused, Message: "the prompt was blocked for " + body.Feedback.BlockReason}
	case err != nil || len(body.Candidates) == 0:
		return "", cmp.Or(err, errors.New("no candidates"))
	}
	var text strings.Builder
	parts, reason := body.Candidates[0].Content.Parts, body.Candidates[0].FinishReason
	for _, part := range parts {
		if !part.Thought {
			text.WriteString(part.Text)
		}
	}
	if reason == "STOP" && slices.ContainsFunc(parts, func(p geminiPart) bool { return p.FunctionCall != nil }) {
		reason = "a function call"
	}
	return text.String(), geminiStops.check(reason, body.Candidates[0].FinishMessage)
}

func (gemini) encodeEmbed(cfg Config, texts []string) (string, any) {
	var requests []any
	for _, text := range texts {
		requests = append(requests, map[string]any{"model": "models/" + geminiModel(cfg), "content": geminiMessage("", text)})
	}
	return geminiPath(cfg, "batchEmbedContents"), map[string]any{"requests": requests}
}

func (gemini) decodeEmbed(data []byte) (vectors [][]float32, err error) {
	var body struct {
		Embeddings []struct {
			Values []float32 `json:"values"`
		} `json:"embeddings"`
	}
	err = unmarshal(data, &body)
	for _, e := range body.Embeddings {
		vectors = append(vectors, e.Values)
	}
	return vectors, err
}
