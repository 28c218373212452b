package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
}

// serve returns the call that answers c: a recording, or c itself after a live
// call. All model, embedding and HTTP calls go through here.
func (t *Tape) serve(ctx context.Context, c *call, x exchange) (served *call, err error) {
	c.Trial = t.trial
	var asked time.Time
	if c.caller.UnderTest {
		t.beginApp(c)
		defer func() { t.endApp(cmp.Or(served, c), asked, err) }()
	} else {
		defer t.waitForSame(c)()
	}
	if x.usable == nil {
		x.usable = func(*call) error { return nil }
	}
	if found, err := t.find(c, x.usable); found != nil || err != nil {
		return found, err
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
	if err != nil {
		return nil, err
	}
	return c, nil
}

// waitForSame serialises calls with the same request, so that only the first is
// made live and the rest reuse its reply, as they will on replay.
func (t *Tape) waitForSame(c *call) (done func()) {
	if t.store.Mode.Offline() {
		return func() {}
	}
	key := fmt.Sprint(c.Trial, c.Sample, string(c.Request))
	t.mu.Lock()
	if t.asking == nil {
		t.asking = map[string]*sync.Mutex{}
	}
	if t.asking[key] == nil {
		t.asking[key] = new(sync.Mutex)
	}
	turn := t.asking[key]
	t.mu.Unlock()
	turn.Lock()
	return turn.Unlock
}

// callLive makes a live call through attempt, which fills in c. On success it adds
// c to the recording.
func (t *Tape) callLive(ctx context.Context, c *call, retry bool, attempt throttle.Attempt) error {
	t.locked(func() { t.inFlight++ })
	defer t.locked(func() { t.inFlight, t.lastActive = t.inFlight-1, time.Now() })
	err := t.store.Live.Do(ctx, throttle.Call{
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
			c.used, c.fresh, t.changed = true, true, true
			t.calls = append(slices.DeleteFunc(t.calls, c.sameKey), c)
			t.updateMasking(c)
		}
	})
	return err
}
