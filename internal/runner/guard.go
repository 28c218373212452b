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

// guard runs the user's code in a goroutine of its own, so that a panic, a call
// of t.Fatal or a hang costs one case and not the run. A hang is limit without
// a live call under way; those have a timeout of their own.
func guard(ctx context.Context, tape *fixture.Tape, limit time.Duration, run func(context.Context) measurement) measurement {
	tape.Wake()
	caseCtx, cancel := inCase(ctx, tape)
	done, ended := make(chan measurement, 1), make(chan struct{})
	defer func() {
		// Give code that heeds its context the time to end the processes that it started.
		cancel()
		select {
		case <-ended:
		case <-time.After(250 * time.Millisecond):
		}
	}()
	go func() {
		m := measurement{err: errors.New("the target or an evaluator exited its goroutine, as t.Fatal and t.Skip do; return an error instead")}
		defer func() {
			if p := recover(); p != nil {
				m.err = fmt.Errorf("the target panicked: %v\n%s", p, panicSite())
			}
			close(ended)
			done <- m
		}()
		m = run(caseCtx)
	}()
	watchdog := time.NewTimer(limit)
	defer watchdog.Stop()
	for {
		select {
		case m := <-done:
			return m
		case <-ctx.Done():
			return measurement{err: context.Cause(ctx)}
		case <-watchdog.C:
			idle := tape.Idle()
			if idle >= limit {
				return measurement{err: fmt.Errorf("the target or an evaluator timed out after %v (request_timeout)", limit)}
			}
			watchdog.Reset(limit - idle)
		}
	}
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
