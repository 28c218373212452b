package llm

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"example.com/assay/internal/base/endpoint"
)

// bedrock is Amazon Bedrock's Converse API, which is the same for all of its models.
type bedrock struct{ region string }

func newBedrock() bedrock {
	return bedrock{region: regionFrom("AWS_REGION", "AWS_DEFAULT_REGION")}
}

func (b bedrock) endpoint() endpoint.Endpoint {
	return endpoint.Endpoint{
		Name: "bedrock", DefaultURL: "https://bedrock-runtime." + cmp.Or(b.region, "REGION") + ".amazonaws.com",
		URLEnvs: []string{"AWS_ENDPOINT_URL_BEDROCK_RUNTIME"}, KeyEnvs: []string{"AWS_BEARER_TOKEN_BEDROCK"},
	}
}

func (bedrock) header(_ Config, _, key string) http.Header {
	return http.Header{"Authorization": {bearer(key)}}
}

var errNoRegion = &Error{Kind: UnknownModel, Message: "set AWS_REGION to a region such as us-east-1"}

func (b bedrock) located(official bool) error {
	if b.region == "" && official {
		return errNoRegion
	}
	return nil
}

func (bedrock) credentials() string {
	return "AWS_BEARER_TOKEN_BEDROCK, or else AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN"
}

func (b bedrock) signIn(req *http.Request, body []byte) error {
	get := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	keys := awsKeys{get("AWS_ACCESS_KEY_ID"), get("AWS_SECRET_ACCESS_KEY"), get("AWS_SESSION_TOKEN")}
	switch {
	case keys.id == "" || keys.secret == "":
		return &Error{Kind: BadKey, Message: "no credentials; set " + b.credentials() +
			`; for a profile or single sign-on, run eval "$(aws configure export-credentials --format env)"`}
	case b.region == "":
		return errNoRegion
	}
	keys.sign(req, body, b.region, "bedrock", time.Now())
	return nil
}

type converseMessage struct {
	Role    string   `json:"role"`
	Content []object `json:"content"`
}

type converseRequest struct {
	System    []object          `json:"system,omitzero"`
	Messages  []converseMessage `json:"messages"`
	Inference struct {
		MaxTokens   int      `json:"maxTokens,omitzero"`
		Temperature *float64 `json:"temperature,omitzero"`
	} `json:"inferenceConfig,omitzero"`
	Output struct {
		Effort string `json:"effort,omitzero"`
		Format object `json:"textFormat,omitzero"`
	} `json:"outputConfig,omitzero"`
}

func (bedrock) encode(cfg Config, req Request) (string, any) {
	var body converseRequest
	if req.System != "" {
		body.System = []object{{"text": req.System}}
	}
	documents := 0
	for i, m := range req.Messages {
		var content []object
		for _, a := range req.attachedTo(i) {
			_, format, _ := strings.Cut(a.MediaType, "/")
			part, kind := object{"format": format, "source": object{"bytes": a.Data}}, "image"
			if a.MediaType == pdf { // each needs a name of its own
				documents++
				part["name"], kind = "attachment "+strconv.Itoa(documents), "document"
			}
			content = append(content, object{kind: part})
		}
		if m.Content != "" || content == nil {
			content = append(content, object{"text": m.Content})
		}
		body.Messages = append(body.Messages, converseMessage{m.Role, content})
	}
	body.Inference.MaxTokens, body.Inference.Temperature, body.Output.Effort = cfg.MaxTokens, cfg.Temperature, cfg.ReasoningEffort
	if req.Schema != nil {
		body.Output.Format = object{"type": "json_schema", "structure": object{"jsonSchema": object{"name": "reply", "schema": string(req.Schema)}}}
	}
	return "model/" + awsEscape(cfg.Model) + "/converse", body
}

var converseStops = stopReasons{
	whole:   "end_turn stop_sequence",
	cutOff:  "max_tokens model_context_window_exceeded",
	refused: "guardrail_intervened content_filtered refusal",
}

func (bedrock) decode(data []byte) (string, error) {
	var body struct {
		Output struct {
			Message struct {
				Content []struct {
					Text string `json:"text"`
				} `json:"content"`
			} `json:"message"`
		} `json:"output"`
		StopReason string `json:"stopReason"`
	}
	if err := unmarshal(data, &body); err != nil || body.StopReason == "" {
		return "", cmp.Or(err, errors.New("no stop reason"))
	}
	var text strings.Builder
	for _, block := range body.Output.Message.Content {
		text.WriteString(block.Text)
	}
	return text.String(), converseStops.check(body.StopReason, "")
}
