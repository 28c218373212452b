package replay

import (
	"slices"
	"time"

	"example.com/assay/internal/replay/cost"
)

// Stopwatch starts timing a call of the target. Each model call counts as the time that
// the provider took when it was recorded, and time spent waiting for the limiter is
// excluded. The cost is nil unless the target made calls and each has a price.
func (t *Tape) Stopwatch() (stop func() (latency time.Duration, usd *float64)) {
	var (
		first  int
		waited time.Duration
	)
	t.locked(func() { first, waited = len(t.app.slots), t.waited })
	start := time.Now()
	return func() (time.Duration, *float64) {
		elapsed := time.Since(start)
		t.mu.Lock()
		defer t.mu.Unlock()
		elapsed -= t.waited - waited
		timed := appCalls{slots: t.app.slots[first:]}
		timed.noteOverlaps()
		var blockedUntil time.Time
		for _, s := range timed.live() {
			elapsed -= s.ended.Sub(s.asked) - overlap(s.asked, s.ended, &blockedUntil)
		}
		var tally cost.Tally
		for _, s := range timed.slots {
			if !s.pending { // a pending call is still being filled in
				tally = tally.Plus(t.store.Live.Prices.Call(s.call.model, s.call.Usage))
				elapsed += time.Duration(s.call.DurationMS-s.call.OverlapMS) * time.Millisecond
			}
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
