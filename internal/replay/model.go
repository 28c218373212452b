package replay

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/llm"
)

// A modelRequest is the recording key of a model call. It leaves out the base URL,
// the API key, and a cloud's region and account.
type modelRequest struct {
	Model           string         `json:"model"`
	Command         []string       `json:"command,omitzero"`
	Temperature     *float64       `json:"temperature,omitzero"`
	MaxTokens       int            `json:"max_tokens,omitzero"`
	ReasoningEffort string         `json:"reasoning_effort,omitzero"`
	SchemaIn        string         `json:"schema_in,omitzero"`
	Extra           jsontext.Value `json:"extra,omitzero"`
	System          golden.Lines   `json:"system,omitzero"`
	Messages        []message      `json:"messages"`
	Schema          string         `json:"schema,omitzero"` // a string, so that it takes one line of the file
	Answer          golden.Lines   `json:"answer,omitzero"` // see [Tape.setModelKey]
}

type message struct {
	Role        string       `json:"role"`
	Content     golden.Lines `json:"content"`
	Attachments []attachment `json:"attachments,omitzero"`
}

// An attachment stands for a file in a key, so that recordings stay small.
type attachment struct {
	MediaType string `json:"media_type"`
	SHA256    string `json:"sha256"`
}

// Model wraps m, which cfg describes, so that its calls are recorded and replayed.
// Each value of sample gets separate recordings.
func (t *Tape) Model(by *cost.Caller, cfg llm.Config, m llm.Model, sample int) llm.Model {
	return &model{t, by, cfg, m, sample}
}

type model struct {
	tape   *Tape
	by     *cost.Caller
	cfg    llm.Config
	live   llm.Model
	sample int
}

func (m *model) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	return m.CompleteUsable(ctx, req, nil)
}

// CompleteUsable is like Complete, but if accept rejects a reply it tells the model why and asks again.
// Only an accepted reply is recorded, as the answer to req. Package judge finds this through a type assertion.
func (m *model) CompleteUsable(ctx context.Context, req llm.Request, accept func(llm.Reply) error) (llm.Reply, error) {
	if err := llm.CheckAttachments(m.live, req); err != nil { // in replay too, where -update would be no remedy
		return llm.Reply{}, err
	}
	c := newCall(m.by, m.cfg.Name())
	c.Sample, c.attachedTokens = m.sample, attach.Tokens(req.Attachments)
	if err := m.tape.setModelKey(c, func(k keyText, answer golden.Lines) ([]byte, error) { return m.key(req, k, answer) }); err != nil {
		return llm.Reply{}, err
	}
	q := &question{model: m, call: c, first: req, next: req, accept: accept}
	x := exchange{retry: true, batch: q.batchable(), attempt: func(ctx context.Context) error {
		return q.receive(m.live.Complete(ctx, q.next))
	}}
	if accept != nil {
		x.usable = func(c *call) error { return accept(c.modelReply()) }
	}
	served, err := m.tape.serve(ctx, c, x)
	if err != nil {
		return llm.Reply{}, err
	}
	return served.modelReply(), nil
}

// bedrockPlace matches what a model's name on Bedrock says of its region and account.
var bedrockPlace = text.LazyRegexp(`^(bedrock:)(arn:[\w-]+:bedrock:[\w-]*:\d*:((inference-profile|foundation-model)/)?)?((us|us-gov|eu|apac|au|ca|jp|global)\.)?`)

func (m *model) key(req llm.Request, k keyText, answer golden.Lines) ([]byte, error) {
	key := modelRequest{
		Answer:          answer,
		Model:           m.cfg.Name(),
		SchemaIn:        m.cfg.SchemaIn,
		Temperature:     m.cfg.Temperature,
		MaxTokens:       m.cfg.MaxTokens,
		ReasoningEffort: m.cfg.ReasoningEffort,
		Extra:           jsontext.Value(m.cfg.Extra),
		System:          golden.Lines(k.of(req.System)),
		Schema:          string(req.Schema),
	}
	if m.cfg.Client == nil { // the name of the user's own client is theirs to choose
		key.Model = bedrockPlace().ReplaceAllString(key.Model, "$1")
	}
	if program, ok := m.live.(interface{ Identity() []string }); ok {
		for _, word := range program.Identity() {
			key.Command = append(key.Command, k.mask(word))
		}
	}
	for _, msg := range req.Messages {
		key.Messages = append(key.Messages, message{Role: msg.Role, Content: golden.Lines(k.of(msg.Content))})
	}
	for _, a := range req.Attachments {
		to := &key.Messages[a.Message]
		to.Attachments = append(to.Attachments, attachment{a.MediaType, attach.Digest(a.Data)})
	}
	return json.Marshal(&key, jsontext.AllowInvalidUTF8(true))
}

func (c *call) modelReply() llm.Reply {
	return llm.Reply{Text: string(c.given().Body), Usage: c.Usage}
}
