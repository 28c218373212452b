package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/settings"
	"example.com/assay/judge"
	"example.com/assay/llm"
)

// A Model is the model that writes, with its recordings and its budget.
type Model struct {
	Config llm.Config

	client      llm.Model
	store       *replay.Store
	concurrency int

	mu sync.Mutex
	// Usage counts the calls so far. Missed lists those that a dry run would have made.
	Usage  cost.Account
	Missed []cost.Planned
}

// NewModel returns the model that cfg describes, in the mode and under the policy of s.
func NewModel(s *settings.Suite, cfg llm.Config) (*Model, error) {
	client, err := plan.NewModel(cfg)
	if err != nil {
		return nil, err
	}
	if _, priced := cost.Prices(s.Policy.Prices).Find(cfg.Name()); !priced && s.Policy.Budget.USD != nil && !s.Mode.Offline() {
		return nil, cost.Unpriced(cfg.Name())
	}
	return &Model{Config: cfg, client: client, store: measure.NewStore(s), concurrency: max(s.Policy.Concurrency, 1)}, nil
}

// Close ends the model's connections.
func (m *Model) Close() { endpoint.CloseIdle(m.client, m.store.Transport) }

var errNotRecorded = errors.New("the call is not recorded")

// ask makes one call. It has a recording of its own, so that it is saved as soon as it is paid for.
func ask[T any](ctx context.Context, m *Model, kind string, q judge.Question, check func(T) error) (T, error) {
	tape := m.store.DraftTape(kind + "-" + text.Digest(fmt.Appendf(nil, "%q %q", q.Instructions, q.Material), 8))
	reply, err := judge.Ask(judge.WithModel(ctx, tape.Model(cost.Writer, m.Config, m.client, 0)), q, check)
	log, saveErr := tape.Close(false)
	m.mu.Lock()
	defer m.mu.Unlock()
	used := cost.Writer.Account(&log.Usage)
	m.Usage = cost.Account{Spent: m.Usage.Spent.Plus(used.Spent), Replayed: m.Usage.Replayed.Plus(used.Replayed)}
	if m.Missed = append(m.Missed, log.Missed...); len(log.Missed) > 0 {
		return reply, errNotRecorded
	}
	if err = cmp.Or(err, saveErr); err != nil {
		return reply, errors.New(tape.Masks.Text(err.Error()))
	}
	return reply, nil
}

// explain returns why the calls stopped, if they did, as that is behind any one's error.
func (m *Model) explain(err error) error {
	if cause := m.store.Live.Stopped(); cause != nil {
		return errors.New(m.store.Masks.ForCase().Text(cause.Error()))
	}
	return err
}
