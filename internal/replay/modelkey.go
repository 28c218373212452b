package replay

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/llm"
)

// modelSettings follow the model's name in the recording key of a call. They leave
// out the base URL and the API key.
type modelSettings struct {
	Command         []string       `json:"command,omitzero"`
	Temperature     *float64       `json:"temperature,omitzero"`
	MaxTokens       int            `json:"max_tokens,omitzero"`
	ReasoningEffort string         `json:"reasoning_effort,omitzero"`
	SchemaIn        string         `json:"schema_in,omitzero"`
	Extra           jsontext.Value `json:"extra,omitzero"`
}

// bedrockPlace matches what a model's name on Bedrock says of its region and account.
var bedrockPlace = text.LazyRegexp(`^(bedrock:)(arn:[\w-]+:bedrock:[\w-]*:\d*:((inference-profile|foundation-model)/)?)?((us|us-gov|eu|apac|au|ca|jp|global)\.)?`)

// appendSettings appends the members that say which model is asked, and how.
func (m *model) appendSettings(b []byte, k keyText) ([]byte, error) {
	name := m.cfg.Name()
	if m.cfg.Client == nil && strings.HasPrefix(name, "bedrock:") { // the name of the user's own client is theirs to choose
		name = bedrockPlace().ReplaceAllString(name, "$1")
	}
	b = strict.AppendQuote(append(b, `"model":`...), name)
	s := modelSettings{
		SchemaIn:        m.cfg.SchemaIn,
		Temperature:     m.cfg.Temperature,
		MaxTokens:       m.cfg.MaxTokens,
		ReasoningEffort: m.cfg.ReasoningEffort,
		Extra:           jsontext.Value(m.cfg.Extra),
	}
	if program, ok := m.live.(interface{ Identity() []string }); ok {
		for _, word := range program.Identity() {
			s.Command = append(s.Command, k.mask(word))
		}
	}
	if reflect.ValueOf(s).IsZero() {
		return b, nil
	}
	object, err := json.Marshal(s, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return append(append(b, ','), object[1:len(object)-1]...), nil
}

// spareKeys holds the keys of calls that have been served. New ones would be a tenth of all that a replay allocates.
var spareKeys sync.Pool

// key returns the request by which a call is recorded. See [Tape.setModelKey] for answer.
// The texts are appended directly, as an encoder's passes over them were 6% of a replay.
func (m *model) key(req llm.Request, k keyText, answer golden.Lines) ([]byte, error) {
	size := len(req.System) + len(req.Schema) + len(answer)
	for _, msg := range req.Messages {
		size += len(msg.Content)
	}
	b, _ := spareKeys.Get().([]byte)
	b, err := m.appendSettings(append(slices.Grow(b[:0], size+size/8+256), '{'), k)
	if err != nil {
		return nil, err
	}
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
