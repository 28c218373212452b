package replay

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/llm"
)

// An exchange is how one kind of call is made and checked.
type exchange struct {
	// retry says whether a failed attempt is made again.
	retry bool
	// attempt calls the provider and fills in the call.
	attempt throttle.Attempt
	// usable, if set, returns an error if a reply, recorded or live, cannot be used.
	usable func(*call) error
	// batch is set if the call may be answered by a batch, or left to one.
	batch *batchable
}

// serve returns the call that answers c: a recording, or c itself after a live
// call. All model, embedding and HTTP calls go through here.
func (t *Tape) serve(ctx context.Context, c *call, x exchange) (served *call, err error) {
	c.Trial = t.trial
	defer func() { c.request, c.former, c.hidden = nil, nil, nil }()
	defer func() {
		if served != nil {
			t.shareJudgment(c, served)
		}
	}()
	if !c.caller.UnderTest || t.use == forSetup {
		defer t.waitForSame(c)()
	}
	var asked time.Time
	if c.caller.UnderTest {
		s, refused := t.beginApp(c)
		if refused != nil {
			return nil, finalError{refused}
		}
		defer func() { t.endApp(s, cmp.Or(served, c), asked, err) }()
	}
	if x.usable == nil {
		x.usable = func(*call) error { return nil }
	}
	defer t.joinShards(c)()
	if found, err := t.find(c, x); err != nil {
		return nil, finalError{err}
	} else if found != nil {
		return found, nil
	}
	asked = time.Now()
	err = t.callLive(ctx, c, x.retry, func(ctx context.Context) error {
		if err := x.attempt(ctx); err != nil {
			return err
		}
		if err := x.usable(c); err != nil {
			return throttle.Unusable{Err: err}
		}
		return nil
	})
	switch {
	case errors.Is(err, throttle.ErrStopped):
		return nil, finalError{err}
	case err != nil:
		return nil, err
	}
	return c, nil
}

// waitForSame serialises calls with the same request, so that only the first is
// made live and the rest reuse its reply, as they will on replay.
func (t *Tape) waitForSame(c *call) (done func()) {
	if t.mode.Offline() {
		return func() {}
	}
	t.mu.Lock()
	turn := cmp.Or(t.asking[c.identity()], new(sync.Mutex))
	set(&t.asking, c.identity(), turn)
	t.mu.Unlock()
	turn.Lock()
	return turn.Unlock
}

// callLive makes a live call through attempt, which fills in c. On success it adds
// c to the recording.
func (t *Tape) callLive(ctx context.Context, c *call, retry bool, attempt throttle.Attempt) error {
	defer t.busy()()
	err := t.store.Live.Do(direct(ctx), throttle.Call{
		Model: c.model,
		Retry: retry,
		Attempt: func(ctx context.Context) (llm.Usage, error) {
			err := attempt(ctx)
			return c.Usage, err
		},
		Book: func(tally cost.Tally, took time.Duration) {
			c.DurationMS = took.Milliseconds()
			t.locked(func() {
				account := c.caller.Account(&t.log.Usage)
				account.Spent = account.Spent.Plus(tally)
			})
		},
	})
	t.locked(func() {
		t.log.Stopped = t.log.Stopped || errors.Is(err, throttle.ErrStopped)
		if err == nil {
			t.keep(c)
			t.updateMasking(c)
		}
	})
	return err
}

// keep adds a call that was answered in this run. t.mu must be held.
func (t *Tape) keep(c *call) {
	if t.mode.Records() {
		t.file.SetRequest(c.Call, c.request)
	}
	c.used, c.fresh, c.added, t.changed = true, true, t.add(c), true
}
