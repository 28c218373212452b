// Package reply gets a JSON object from a model. A reply is used only if it holds
// exactly one of the shape asked for, and is never repaired.
package reply

import (
	"context"
	"fmt"
	"sync"

	"example.com/assay/internal/base/wording"
	"example.com/assay/llm"
)

// Ask sends req to m and decodes its reply into a T, which must be a struct. check
// returns an error if a decoded reply is unusable. So is one that copies its object
// from material, which is the text that the model is to grade.
func Ask[T any](ctx context.Context, m llm.Model, req llm.Request, material string, check func(T) error) (T, error) {
	var (
		mu       sync.Mutex
		accepted *llm.Reply // the last reply that was accepted, so that it is not parsed again
		value    T
	)
	accept := func(reply llm.Reply) error {
		mu.Lock()
		defer mu.Unlock()
		if accepted != nil && accepted.Text == reply.Text {
			return nil
		}
		v, err := parse[T](reply.Text, material)
		if err == nil {
			err = check(v)
		}
		if err != nil {
			return fmt.Errorf("unusable reply: %w; the reply was %s", err, wording.Quote(reply.Text))
		}
		accepted, value = &reply, v
		return nil
	}
	reply, err := complete(ctx, m, req, accept)
	if err == nil {
		err = accept(reply)
	}
	if err != nil {
		var zero T
		return zero, err
	}
	return value, nil
}

// complete calls m. It passes accept to a suite's recording model, which retries
// when a reply is rejected.
func complete(ctx context.Context, m llm.Model, req llm.Request, accept func(llm.Reply) error) (llm.Reply, error) {
	if m, ok := m.(interface {
		CompleteUsable(context.Context, llm.Request, func(llm.Reply) error) (llm.Reply, error)
	}); ok {
		return m.CompleteUsable(ctx, req, accept)
	}
	if err := llm.CheckAttachments(m, req); err != nil {
		return llm.Reply{}, err
	}
	return m.Complete(ctx, req)
}
