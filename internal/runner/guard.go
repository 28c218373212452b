package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"example.com/assay/internal/fixture"
)

var errExited = errors.New("the target or an evaluator exited its goroutine, as t.Fatal and t.Skip do; return an error instead")

// A guard runs the user's code in another goroutine, so that a panic, a call of
// t.Fatal or a hang costs one case and not the run. It keeps that goroutine from
// case to case, as growing a new stack for each took a tenth of a replay.
type guard struct {
	jobs     chan func() measurement // nil if there is no goroutine
	done     chan measurement
	watchdog *time.Timer
}

// run returns what code does, unless it hangs. A hang is limit without a live
// call under way; those have a timeout of their own.
func (g *guard) run(ctx context.Context, tape *fixture.Tape, limit time.Duration, code func(context.Context) measurement) measurement {
	if g.jobs == nil {
		*g = guard{make(chan func() measurement, 1), make(chan measurement, 1), time.NewTimer(limit)}
		go serve(g.jobs, g.done)
	}
	caseCtx, cancel := inCase(ctx, tape)
	defer cancel()
	abandon := func(err error) measurement {
		// Give code that heeds its context the time to end the processes that it started.
		cancel()
		select {
		case <-g.done:
		case <-time.After(250 * time.Millisecond):
		}
		g.dismiss()
		return measurement{err: err}
	}
	tape.Wake()
	g.watchdog.Reset(limit)
	g.jobs <- func() measurement { return code(caseCtx) }
	for {
		select {
		case m := <-g.done:
			if m.err != nil { // the goroutine may have ended with it
				g.dismiss()
			}
			return m
		case <-ctx.Done():
			return abandon(context.Cause(ctx))
		case <-g.watchdog.C:
			idle := tape.Idle()
			if idle >= limit {
				return abandon(fmt.Errorf("the target or an evaluator timed out after %v (request_timeout)", limit))
			}
			g.watchdog.Reset(limit - idle)
		}
	}
}

// dismiss lets the goroutine end, when its job has.
func (g *guard) dismiss() {
	if g.jobs != nil {
		close(g.jobs)
		g.jobs = nil
	}
}

func serve(jobs <-chan func() measurement, done chan<- measurement) {
	err := errExited
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the target panicked: %v\n%s", p, panicSite())
		}
		if err != nil {
			done <- measurement{err: err}
		}
	}()
	for job := range jobs {
		done <- job()
	}
	err = nil
}

// panicSite returns the frames between a panic and this package.
func panicSite() string {
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(stack, "\n")
	lines = lines[min(2, len(lines)):] // panic's own frame
	for i, line := range lines {
		if strings.Contains(line, "/internal/runner.") {
			return strings.Join(lines[:i], "\n")
		}
	}
	return strings.Join(lines, "\n")
}
