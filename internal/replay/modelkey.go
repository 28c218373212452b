package replay

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/llm"
)

// modelSettings start the recording key of a model call. They leave out the base URL,
// the API key, and a cloud's region and account.
type modelSettings struct {
	Model           string         `json:"model"`
	Command         []string       `json:"command,omitzero"`
	Temperature     *float64       `json:"temperature,omitzero"`
	MaxTokens       int            `json:"max_tokens,omitzero"`
	ReasoningEffort string         `json:"reasoning_effort,omitzero"`
	SchemaIn        string         `json:"schema_in,omitzero"`
	Extra           jsontext.Value `json:"extra,omitzero"`
}

// bedrockPlace matches what a model's name on Bedrock says of its region and account.
var bedrockPlace = text.LazyRegexp(`^(bedrock:)(arn:[\w-]+:bedrock:[\w-]*:\d*:((inference-profile|foundation-model)/)?)?((us|us-gov|eu|apac|au|ca|jp|global)\.)?`)

func (m *model) settings(k keyText) *modelSettings {
	s := &modelSettings{
		Model:           m.cfg.Name(),
		SchemaIn:        m.cfg.SchemaIn,
		Temperature:     m.cfg.Temperature,
		MaxTokens:       m.cfg.MaxTokens,
		ReasoningEffort: m.cfg.ReasoningEffort,
		Extra:           jsontext.Value(m.cfg.Extra),
	}
	if m.cfg.Client == nil && strings.HasPrefix(s.Model, "bedrock:") { // the name of the user's own client is theirs to choose
		s.Model = bedrockPlace().ReplaceAllString(s.Model, "$1")
	}
	if program, ok := m.live.(interface{ Identity() []string }); ok {
		for _, word := range program.Identity() {
			s.Command = append(s.Command, k.mask(word))
		}
	}
	return s
}

// key returns the request by which a call is recorded. See [Tape.setModelKey] for answer.
// The texts are appended directly, as an encoder's passes over them were 6% of a replay.
func (m *model) key(req llm.Request, k keyText, answer golden.Lines) ([]byte, error) {
	settings, err := json.Marshal(m.settings(k), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	size := len(settings) + len(req.System) + len(req.Schema) + len(answer)
	for _, msg := range req.Messages {
		size += len(msg.Content)
	}
	b := append(make([]byte, 0, size+size/8+64), settings[:len(settings)-len("}")]...)
	if system := golden.Lines(k.of(req.System)); system != "" {
		b = system.AppendJSON(append(b, `,"system":`...))
	}
	b = append(b, `,"messages":[`...)
	for i, msg := range req.Messages {
		if i > 0 {
			b = append(b, ',')
		}
		b = strict.AppendQuote(append(b, `{"role":`...), msg.Role)
		b = golden.Lines(k.of(msg.Content)).AppendJSON(append(b, `,"content":`...))
		b = append(appendAttachments(b, req.Attachments, i), '}')
	}
	b = append(b, ']')
	if len(req.Schema) > 0 {
		b = strict.AppendQuote(append(b, `,"schema":`...), string(req.Schema)) // a string, so that it takes one line of the file
	}
	if answer != "" {
		b = answer.AppendJSON(append(b, `,"answer":`...))
	}
	return append(b, '}'), nil
}

// An attachment stands for a file in a key, so that recordings stay small.
type attachment struct {
	MediaType string `json:"media_type"`
	SHA256    string `json:"sha256"`
}

// appendAttachments appends the member that lists a message's attachments, if it has any.
func appendAttachments(b []byte, all []llm.Attachment, message int) []byte {
	var own []attachment
	for _, a := range all {
		if a.Message == message {
			own = append(own, attachment{a.MediaType, attach.Digest(a.Data)})
		}
	}
	if own == nil {
		return b
	}
	list, _ := json.Marshal(own, jsontext.AllowInvalidUTF8(true)) // strings cannot fail
	return append(append(b, `,"attachments":`...), list...)
}
