package replay

import (
	"fmt"
	"slices"
	"time"

	"example.com/assay/internal/replay/cost"
)

// appCalls follows the app's own calls through a case.
type appCalls struct {
	slots []*slot // in the order in which they were first asked for
}

// A slot is the nth time that the app makes one request. A call that fails
// leaves its slot open, for the app's own retry to fill.
type slot struct {
	call         *call
	pending      bool
	err          error
	asked, ended time.Time // zero for a replayed call
}

// beginApp gives c the first open slot for its request.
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

// AppErr returns the first of the app's calls that has no reply. Such a case
// was not measured, whatever the app made of the failure.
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

// Stopwatch measures a call of the target. Each of its model calls counts for what
// the provider took when it was recorded, and waiting for a turn does not count.
// Its cost is nil unless it made calls and each has a price.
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

// noteOverlaps works out how the live calls would have overlapped had none
// waited for a turn.
func (a *appCalls) noteOverlaps() {
	var busyUntil time.Time
	for _, s := range a.live() {
		end := s.asked.Add(time.Duration(s.call.DurationMS) * time.Millisecond)
		s.call.OverlapMS = overlap(s.asked, end, &busyUntil).Milliseconds()
	}
}

// live returns the calls that went to the provider, by when they were asked for.
func (a *appCalls) live() []*slot {
	slots := slices.DeleteFunc(slices.Clone(a.slots), func(s *slot) bool { return s.asked.IsZero() })
	slices.SortFunc(slots, func(a, b *slot) int { return a.asked.Compare(b.asked) })
	return slots
}

// overlap returns how much of start to end lies before *until, and moves
// *until up to end.
func overlap(start, end time.Time, until *time.Time) time.Duration {
	d := max(0, min(until.Sub(start), end.Sub(start)))
	if end.After(*until) {
		*until = end
	}
	return d
}
