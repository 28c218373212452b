package apps

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/llm"
)

// A prompt is a model target: a prompt under test, with no app around it.
type prompt struct {
	cfg          llm.Config
	model        llm.Model
	system, user string
	hasTools     bool
}

func newPrompt(spec *dataset.Target) (answerer, error) {
	p := &prompt{cfg: *spec.Model, system: spec.System, user: spec.Prompt}
	if !hasVariables(p.user) { // a prompt with no variables is a system prompt, and the input is the user's message
		p.system, p.user = strings.TrimSpace(p.system+"\n\n"+p.user), "{{input}}"
	}
	var err error
	p.cfg.Dir = spec.Dir
	if p.model, err = llm.New(p.cfg); err != nil || len(spec.Tools) == 0 {
		return p, err
	}
	if p.cfg.Extra, err = offerTools(p.cfg, spec); err == nil {
		p.model, err = llm.New(p.cfg)
	}
	if p.hasTools = true; err == nil {
		p.model, err = withToolCalls(p.model)
	}
	return p, err
}

func hasVariables(template string) bool { return strings.Contains(template, "{{") }

func (p *prompt) request(c eval.Case) (llm.Request, error) {
	system, systemErr := expand(p.system, c)
	user, userErr := expand(p.user, c)
	for _, m := range c.History {
		if m.Role == "system" {
			system = strings.TrimSpace(system + "\n\n" + m.Text)
		}
	}
	return llm.Request{System: system, Messages: append(chat(c.History), llm.Message{Role: "user", Content: user})}, cmp.Or(systemErr, userErr)
}

// chat returns what the user and the assistant said.
func chat(t eval.Transcript) (messages []llm.Message) {
	for _, m := range t {
		if m.Text != "" && (m.Role == "user" || m.Role == "assistant") {
			messages = append(messages, llm.Message{Role: m.Role, Content: m.Text})
		}
	}
	return messages
}

func (p *prompt) Check(c eval.Case) error {
	_, err := p.request(c)
	return err
}

func (p *prompt) answer(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	req, err := p.request(c)
	if err != nil {
		return eval.Output{}, err
	}
	examples, _ := ctx.Value(examplesKey{}).(int)
	first := examples + slices.IndexFunc(req.Messages[examples:], func(m llm.Message) bool { return m.Role == "user" })
	if req.Attachments, err = attach.Parts(c.Attachments, first); err != nil {
		return eval.Output{}, err
	}
	reply, err := tape.Model(cost.App, p.cfg, p.model, 0).Complete(ctx, req)
	if p.hasTools && err == nil {
		return readMessage(reply.Text)
	}
	return eval.Output{Answer: reply.Text}, err
}

func (p *prompt) Close() { endpoint.CloseIdle(p.model) }
