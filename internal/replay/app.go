package replay

import (
	"fmt"
	"slices"
	"time"

	"example.com/assay/internal/replay/cost"
)

// appCalls tracks the app's own model calls during one trial.
type appCalls struct {
	slots []*slot // in the order in which they were first asked for
}

// A slot is the nth occurrence of one request from the app. If the call fails, the
// slot stays open, so that the app's own retry reuses it.
type slot struct {
	call         *call
	pending      bool
	err          error
	asked, ended time.Time // zero for a replayed call
}

// beginApp assigns c to the first open slot for its request, and sets c.Sample to match.
func (t *Tape) beginApp(c *call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for {
		s := t.app.slot(c)
		if s == nil {
			t.app.slots = append(t.app.slots, &slot{call: c.key(), pending: true})
			return
		}
		if s.err != nil && !s.pending {
			*s = slot{call: c.key(), pending: true}
			return
		}
		c.Sample++
	}
}

func (t *Tape) endApp(c *call, asked time.Time, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*t.app.slot(c) = slot{call: c, err: err, asked: asked, ended: time.Now()}
}

func (a *appCalls) slot(c *call) *slot {
	if i := slices.IndexFunc(a.slots, func(s *slot) bool { return s.call.sameKey(c) }); i >= 0 {
		return a.slots[i]
	}
	return nil
}

// AppErr returns the error of the app's first call that got no reply, or nil. Such
// a case is invalid, even if the app handled the failure.
func (t *Tape) AppErr() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.app.slots {
		switch {
		case s.pending:
			return errClosed
		case s.err != nil && t.store.Mode.Offline():
			return s.err
		case s.err != nil:
			return fmt.Errorf("a call of the app failed: %w", s.err)
		}
	}
	return nil
}

// Stopwatch starts timing a call of the target. Each model call counts as the time that
// the provider took when it was recorded, and time spent waiting for the limiter is
// excluded. The cost is nil unless the target made calls and each has a price.
func (t *Tape) Stopwatch() (stop func() (latency time.Duration, usd *float64)) {
	var first int
	t.locked(func() { first = len(t.app.slots) })
	start := time.Now()
	return func() (time.Duration, *float64) {
		elapsed := time.Since(start)
		t.mu.Lock()
		defer t.mu.Unlock()
		timed := appCalls{t.app.slots[first:]}
		timed.noteOverlaps()
		var blockedUntil time.Time
		for _, s := range timed.live() {
			elapsed -= s.ended.Sub(s.asked) - overlap(s.asked, s.ended, &blockedUntil)
		}
		var tally cost.Tally
		for _, s := range timed.slots {
			tally = tally.Plus(t.store.Live.Prices.Call(s.call.model, s.call.Usage))
			elapsed += time.Duration(s.call.DurationMS-s.call.OverlapMS) * time.Millisecond
		}
		return max(0, elapsed), tally.USD
	}
}

// noteOverlaps sets OverlapMS on the live calls, as if none had waited for the limiter.
func (a *appCalls) noteOverlaps() {
	var busyUntil time.Time
	for _, s := range a.live() {
		end := s.asked.Add(time.Duration(s.call.DurationMS) * time.Millisecond)
		s.call.OverlapMS = overlap(s.asked, end, &busyUntil).Milliseconds()
	}
}

// live returns the calls that went to the provider, in the order in which they were requested.
func (a *appCalls) live() []*slot {
	slots := slices.DeleteFunc(slices.Clone(a.slots), func(s *slot) bool { return s.asked.IsZero() })
	slices.SortFunc(slots, func(a, b *slot) int { return a.asked.Compare(b.asked) })
	return slots
}

// overlap returns how much of the interval from start to end lies before *until,
// and then advances *until to end if that is later.
func overlap(start, end time.Time, until *time.Time) time.Duration {
	d := max(0, min(until.Sub(start), end.Sub(start)))
	if end.After(*until) {
		*until = end
	}
	return d
}
