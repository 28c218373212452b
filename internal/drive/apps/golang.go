package apps

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/replay"
)

// Func adapts a Go function to the [App] interface. It finds the tape through its context.
type Func func(context.Context, eval.Case) (eval.Output, error)

// Open returns a session that calls f.
func (f Func) Open(context.Context, eval.Case, *replay.Tape) (Session, error) { return asking(f), nil }

// Check accepts any case.
func (Func) Check(eval.Case) error { return nil }

// Close does nothing.
func (Func) Close() {}

// Sessions returns the app whose trials each get a session from open.
func Sessions(open func(context.Context, eval.Case) (eval.Session, error)) App {
	return &sessions{open: open}
}

type sessions struct {
	open     func(context.Context, eval.Case) (eval.Session, error)
	unclosed sync.Map // of *goSession
}

type goSession struct {
	own     eval.Session
	initial any
	close   func() error
}

func (*sessions) Check(eval.Case) error { return nil }

func (a *sessions) Open(ctx context.Context, c eval.Case, _ *replay.Tape) (Session, error) {
	own, err := a.open(ctx, c)
	if err != nil {
		return nil, err
	}
	s := &goSession{own: own}
	s.close = sync.OnceValue(func() error {
		defer a.unclosed.Delete(s)
		if own.Close == nil {
			return nil
		}
		return own.Close()
	})
	a.unclosed.Store(s, true)
	if own.Target == nil {
		err = errors.New("it has no Target")
	} else {
		s.initial, err = s.state(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// state reads the backend, as JSON, which later turns cannot change.
func (s *goSession) state(ctx context.Context) (any, error) {
	if s.own.State == nil {
		return nil, nil
	}
	state, err := s.own.State(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	return evalkit.Snapshot(state)
}

func (s *goSession) Ask(ctx context.Context, c eval.Case) (eval.Output, error) {
	out, err := s.own.Target(ctx, c)
	if err == nil && out.State == nil {
		out.State, err = s.state(ctx)
	}
	if out.InitialState == nil {
		out.InitialState = s.initial
	}
	return out, err
}

func (s *goSession) Close() error { return s.close() }

// Close closes the sessions whose target never returned. Their cases have failed
// already, so nothing that goes wrong here may stop the report.
func (a *sessions) Close() {
	var wg sync.WaitGroup
	for s := range a.unclosed.Range {
		wg.Go(func() {
			defer func() { _ = recover() }()
			_ = s.(*goSession).Close()
		})
	}
	done := make(chan struct{})
	go func() {
		wg.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(5 * time.Second):
	}
}
