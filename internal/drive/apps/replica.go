package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/drive/proxy"
	"example.com/assay/internal/replay"
)

// A protocol is how the copies of an app are spoken to: in lines, or over HTTP.
type protocol interface {
	Check(c eval.Case) error
	// start starts a copy, whose first question will be first.
	start(cmd process.Command, first eval.Case) (*process.Process, channel, error)
}

// A channel is the way to one copy.
type channel interface {
	// ready reports whether the copy has finished starting. It is safe for concurrent use.
	ready() bool
	// notReady says what it is that the copy has yet to do.
	notReady() string
	ask(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error)
	// hangUp ends the copy, giving it grace to finish. It returns an error if the
	// answers that the copy gave cannot be believed.
	hangUp(grace time.Duration) error
}

// A lost is an error after which a copy cannot be used.
type lost struct{ error }

func (l lost) Unwrap() error { return l.error }

// errGone is the error for a copy that died before a question reached it.
var errGone = errors.New("it exited before it took the case")

const (
	grace        = time.Second
	pollInterval = 2 * time.Millisecond
)

// A replica is one running copy of an app.
type replica struct {
	channel
	process        *process.Process
	child          *proxy.Child
	setup, between *replay.Tape
	used           bool // it has been asked something
	stopped        sync.Once
}

// launch starts a copy. Its calls are set-up calls until it is ready, and then tape's.
func (p *pool) launch(first eval.Case, tape *replay.Tape) (*replica, error) {
	r := &replica{setup: tape.Setup(), between: tape.Between()}
	cmd, child, err := p.launcher.prepare(r.setup)
	if err != nil {
		return nil, err
	}
	r.child = child
	var started sync.WaitGroup // a quick copy can make a call before start returns
	started.Add(1)
	child.Switch(r.setup, tape, func() bool {
		started.Wait()
		return err == nil && r.ready()
	})
	r.process, r.channel, err = p.start(cmd, first)
	child.Is(r.process)
	if started.Done(); err != nil {
		child.Close()
		return nil, err
	}
	return r, nil
}

// await waits until r is ready. Neither a pipe nor a port gives word of that, so it polls.
func (r *replica) await(ctx context.Context) error {
	r.setup.Wake()
	for limit := r.setup.HangLimit(); ; {
		switch exited := r.process.Exits(pollInterval); {
		case r.ready():
			return r.setupErr()
		case exited:
			if err := cmp.Or(r.setupErr(), r.child.Err()); err != nil {
				return err
			}
			return lost{fmt.Errorf("it %s; %w", r.notReady(), exit(r.process))}
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case limit > 0 && r.setup.Idle() >= limit:
			return r.process.Explain(fmt.Errorf("in %v (request_timeout) it %s", limit, r.notReady()))
		}
	}
}

// setupErr returns the error of a set-up call that got no reply, even if the app carried on without one.
func (r *replica) setupErr() error {
	err := r.setup.AppErr()
	if err != nil && r.setup.Missed() {
		return fmt.Errorf("in a set-up call: %w", err)
	}
	return err
}

// exit returns the error for a copy that has exited, with its status and its log.
func exit(p *process.Process) error {
	return cmp.Or(p.Wait(), p.Explain(errors.New("exit status 0")))
}

func (r *replica) stop(grace time.Duration) {
	r.stopped.Do(func() {
		if err := r.hangUp(grace); err != nil {
			r.between.Refuse(err)
		}
		r.child.Close()
	})
}
