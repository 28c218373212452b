package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"example.com/assay/internal/replay"
)

var errExited = errors.New("the target or an evaluator exited its goroutine, as t.Fatal and t.Skip do; return an error instead")

// A pool holds the guards that are free. It bounds how many trials run at once,
// however they fall among cases.
type pool chan *guard

func newPool(size int) pool {
	p := make(pool, size)
	for range size {
		p <- new(guard)
	}
	return p
}

func (p pool) close() {
	for range cap(p) {
		(<-p).dismiss()
	}
}

func (p pool) Each(n int, trial func(int)) {
	if n == 1 || cap(p) == 1 {
		for i := range n {
			trial(i)
		}
		return
	}
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { trial(i) })
	}
	wg.Wait()
}

func (p pool) Guard(ctx context.Context, tape *replay.Tape, limit time.Duration, code func(context.Context)) error {
	g := <-p
	defer func() { p <- g }()
	return g.run(ctx, tape, limit, code)
}

// A guard runs the user's code in another goroutine, so that a panic, a call of
// t.Fatal or a hang costs one case and not the run. It keeps that goroutine from
// case to case, as growing a new stack for each took a tenth of a replay.
type guard struct {
	jobs     chan func() // nil if there is no goroutine
	done     chan error
	watchdog *time.Ticker
}

// ticksToHang is how many ticks make a limit. Counting ticks, not time, leaves out the
// time for which a debugger or a sleeping laptop had the whole process stopped.
const ticksToHang = 10

// run waits for code, unless it hangs. A hang is limit without a model call; a live
// one has a timeout of its own.
func (g *guard) run(ctx context.Context, tape *replay.Tape, limit time.Duration, code func(context.Context)) error {
	tick := max(cmp.Or(limit/ticksToHang, time.Hour), time.Millisecond)
	if g.jobs == nil {
		*g = guard{make(chan func(), 1), make(chan error, 1), time.NewTicker(tick)}
		go serve(g.jobs, g.done)
	}
	caseCtx, cancel := replay.WithTape(ctx, tape)
	defer cancel()
	tape.Wake()
	g.watchdog.Reset(tick)
	g.jobs <- func() { code(caseCtx) }
	for idleTicks := 0; ; {
		select {
		case err := <-g.done:
			if err != nil { // the goroutine has ended
				g.dismiss()
			}
			return err
		case <-ctx.Done():
			g.abandon(cancel)
			return context.Cause(ctx)
		case <-g.watchdog.C:
			idle := tape.Idle()
			if idleTicks = min(idleTicks+1, int(idle/tick)); limit > 0 && idleTicks >= ticksToHang {
				g.abandon(cancel)
				return fmt.Errorf("the target or an evaluator timed out after %v (request_timeout)", limit)
			}
		}
	}
}

// abandon gives code that heeds its context a moment to end the processes that it started.
func (g *guard) abandon(cancel context.CancelFunc) {
	cancel()
	select {
	case <-g.done: //nolint:errcheck // the error to report is why it was abandoned
	case <-time.After(250 * time.Millisecond):
	}
	g.dismiss()
}

// dismiss lets the goroutine end, when its job has.
func (g *guard) dismiss() {
	if g.jobs != nil {
		close(g.jobs)
		g.jobs = nil
	}
}

func serve(jobs <-chan func(), done chan<- error) {
	err := errExited
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the target panicked: %v\n%s", p, panicSite())
		}
		if err != nil {
			done <- err
		}
	}()
	for job := range jobs {
		job()
		done <- nil
	}
	err = nil
}

// panicSite returns the frames between a panic and Assay's own.
func panicSite() string {
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(stack, "\n")
	lines = lines[min(2, len(lines)):] // panic's own frame
	for i, line := range lines {
		if strings.HasPrefix(line, "example.com/assay/internal/") {
			return strings.Join(lines[:i], "\n")
		}
	}
	return strings.Join(lines, "\n")
}
