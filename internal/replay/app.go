package replay

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"example.com/assay/internal/base/wording"
	"example.com/assay/llm"
)

// appCalls tracks the app's own model calls during one trial.
type appCalls struct {
	slots  []*slot // in the order in which they were first asked for
	series map[seriesKey]*series
	asked  int   // how many calls were begun, retries included
	err    error // why a call was refused before it got a slot
	// redirects holds the paths that the app was sent on to, and has yet to ask for.
	redirects []string
	// claimed holds the requests that [Claim] diverted, and arrived counts those that came.
	claimed map[*url.URL]bool
	arrived int
}

// A series holds the slots of one request.
type series struct {
	count int
	open  []*slot // those whose call failed, for the app's own retry to reuse
}

type seriesKey struct{ key, host string }

// A slot is the nth occurrence of one request from the app.
type slot struct {
	call         *call
	series       *series
	pending      bool
	err          error
	asked, ended time.Time // zero for a replayed call
}

// beginApp assigns c to the first open slot for its request, and sets c.Sample to match.
func (t *Tape) beginApp(c *call) (*slot, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := &t.app
	if a.asked++; a.asked > t.store.MaxCalls && t.store.MaxCalls > 0 && t.use == forCase {
		a.err = fmt.Errorf("the app was stopped after %s; look for a loop, or raise max_calls in the policy", wording.Count(t.store.MaxCalls, "model call"))
		return nil, a.err
	}
	all := a.series[seriesKey{c.Key, c.Host}]
	if all == nil {
		all = new(series)
		set(&a.series, seriesKey{c.Key, c.Host}, all)
	}
	if len(all.open) > 0 {
		s := all.open[0]
		all.open, c.Sample = all.open[1:], s.call.Sample
		*s = slot{call: c, series: all, pending: true}
		return s, nil
	}
	if t.use == forCase {
		c.Sample, all.count = all.count, all.count+1
	}
	a.slots = append(a.slots, &slot{call: c, series: all, pending: true})
	return a.slots[len(a.slots)-1], nil
}

func (t *Tape) endApp(s *slot, c *call, asked time.Time, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if *s = (slot{call: c, series: s.series, err: err, asked: asked, ended: time.Now()}); err != nil {
		s.series.open = append(s.series.open, s)
		slices.SortFunc(s.series.open, func(a, b *slot) int { return a.call.Sample - b.call.Sample })
	}
}

// Fail makes the trial invalid, for a model call that could not be served.
func (t *Tape) Fail(err error) {
	if t.use == forNoCase {
		t.Refuse(err)
	}
	t.locked(func() { t.app.err = err })
}

// AppErr returns the error of the app's first call that got no reply, or nil. Such
// a case is invalid, even if the app handled the failure.
func (t *Tape) AppErr() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.app.slots {
		switch {
		case s.pending && t.use == forCase:
			return errClosed
		case s.err != nil && t.mode.Offline():
			return s.err
		case s.err != nil:
			return fmt.Errorf("a call of the app failed: %w%s", s.err, outageRemedy(s.err))
		}
	}
	switch a := &t.app; {
	case a.err != nil:
		return a.err
	case a.arrived < len(a.claimed):
		return errDiverted
	case len(a.redirects) > 0 && t.use == forCase:
		return fmt.Errorf("a call of the app failed: it was redirected to %s, and the app did not follow; check its base URL", a.redirects[0])
	}
	return nil
}

func outageRemedy(err error) string {
	if e, ok := errors.AsType[*llm.Error](err); ok && (e.Kind == llm.Unavailable || e.Kind == llm.RateLimited) {
		return "; nothing was recorded for it, so try again, or have the app retry"
	}
	return ""
}

var errDiverted = errors.New("a model call on a copy of the default transport did not reach the recorder; " +
	"if that copy has its own TLS settings or dialer, give the app evaltest.HTTPClient instead")
