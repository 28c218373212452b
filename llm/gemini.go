package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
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

func geminiPath(cfg Config, method string) string {
	return cmp.Or(os.Getenv("GOOGLE_GENAI_API_VERSION"), "v1") + "/models/" + url.PathEscape(geminiModel(cfg)) + ":" + method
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
	var body geminiRequest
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
	return geminiPath(cfg, "generateContent"), body
}

func (gemini) decode(data []byte) (string, error) {
	var body struct {
		Candidates []struct {
			Content struct {
				Parts []geminiPart `json:"parts"`
			} `json:"content"`
			FinishReason string `json:"finishReason"`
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
	return text.String(), stopped(reason, "STOP", []string{"MAX_TOKENS"}, []string{"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"})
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
