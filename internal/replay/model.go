package replay

import (
	"context"

	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/llm"
)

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
	defer spareKeys.Put(c.request) //nolint:staticcheck // a slice's header is small beside its bytes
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

func (c *call) modelReply() llm.Reply {
	return llm.Reply{Text: string(c.given().Body), Usage: c.Usage}
}
