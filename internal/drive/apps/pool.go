package apps

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/replay"
)

// A pool is an app that stays up. It starts copies as they are needed, and gives each
// one trial at a time, so a copy's model calls can only be that trial's.
type pool struct {
	protocol
	launcher *launcher
	timeout  time.Duration

	mu    sync.Mutex
	fleet *fleet // from a run's first trial to its end
}

func (p *pool) Open(_ context.Context, _ eval.Case, tape *replay.Tape) (Session, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fleet == nil {
		cores := runtime.GOMAXPROCS(0)
		if p.fleet = newFleet(cores); !tape.Mode().Offline() { // a replay has no provider to wait for
			go p.fleet.grow(cores, process.CPUTime)
		}
	}
	return &session{pool: p, fleet: p.fleet, tape: tape}, nil
}

func (p *pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fleet != nil {
		p.fleet.close()
		p.fleet = nil
	}
	p.launcher.Close()
}

// A session holds one copy from a trial's first question to its last.
type session struct {
	pool    *pool
	fleet   *fleet
	tape    *replay.Tape
	replica *replica
}

func (s *session) Ask(ctx context.Context, c eval.Case) (eval.Output, error) {
	if s.replica != nil {
		return s.ask(ctx, c)
	}
	for {
		var err error
		s.tape.Wait(func() { s.replica, err = s.acquire(ctx, c) })
		if err != nil {
			return eval.Output{}, err
		}
		wasIdle := s.replica.used
		if out, err := s.ask(ctx, c); !wasIdle || !errors.Is(err, errGone) {
			return out, err
		}
	}
}

// acquire returns a copy that is ready for c, and whose calls go to the session's tape.
func (s *session) acquire(ctx context.Context, c eval.Case) (*replica, error) {
	for {
		r, err := s.fleet.take(ctx)
		switch {
		case err != nil:
			return nil, err
		case r != nil:
			r.child.Use(s.tape)
			return r, nil
		}
		if r, err = s.pool.launch(c, s.tape); err == nil {
			s.fleet.add(r)
			if err = r.await(ctx); err == nil {
				s.fleet.started()
				return r, nil
			}
		}
		if ctx.Err() != nil {
			err = nil // the app is not to blame
		}
		s.fleet.drop(r, err)
	}
}

func (s *session) ask(ctx context.Context, c eval.Case) (eval.Output, error) {
	ctx, cancel := withTimeout(ctx, s.pool.timeout)
	defer cancel()
	r := s.replica
	r.used = true
	out, err := r.ask(ctx, c, s.tape)
	_, isLost := errors.AsType[lost](err)
	if err = cmp.Or(r.child.Err(), err); !isLost {
		return out, err
	}
	blame := err
	if s.tape.AppErr() != nil {
		blame = nil // it died of a failed call, and every case must get to show its own
	}
	s.replica = nil
	s.fleet.drop(r, blame)
	return out, err
}

func (s *session) Close() error {
	if r := s.replica; r != nil {
		r.child.Use(r.between)
		s.fleet.put(r)
		s.replica = nil
	}
	return nil
}
