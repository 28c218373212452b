package throttle

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

// These tests run on synctest's clock, so the times are exact and cost nothing.

func limited(wait time.Duration) error { return &llm.Error{Kind: llm.RateLimited, RetryAfter: wait} }

// play returns an attempt that gives each error in turn, and then the last again.
func play(attempts *int, errs ...error) Attempt {
	return func(context.Context) error {
		*attempts++
		return errs[min(*attempts, len(errs))-1]
	}
}

func TestRetry(t *testing.T) {
	outage := errors.New("outage")
	for name, test := range map[string]struct {
		retries  int
		errs     []error
		attempts int
		ok       bool
		stops    bool
		elapsed  time.Duration // if exact
	}{
		"outage, then a reply":      {retries: 1, errs: []error{outage, nil}, attempts: 2, ok: true},
		"retries are bounded":       {retries: 2, errs: []error{outage}, attempts: 3},
		"0 means one request":       {errs: []error{outage}, attempts: 1},
		"0 means one, even for 429": {errs: []error{limited(time.Second)}, attempts: 1},
		"rate limits are free":      {retries: 1, errs: []error{limited(time.Second), limited(time.Second), limited(time.Second), nil}, attempts: 4, ok: true, elapsed: 3 * time.Second},
		"an endless rate limit":     {retries: 1, errs: []error{limited(25 * time.Second)}, attempts: 3, stops: true, elapsed: 50 * time.Second},
		"a wait that is too long":   {retries: 1, errs: []error{limited(time.Hour)}, attempts: 1, stops: true},
		"too long a prompt":         {retries: 3, errs: []error{&llm.Error{Kind: llm.TooLong}}, attempts: 1},
		"a bad key":                 {retries: 3, errs: []error{&llm.Error{Kind: llm.BadKey}}, attempts: 1, stops: true},
		"a spent quota":             {retries: 3, errs: []error{&llm.Error{Kind: llm.QuotaSpent}}, attempts: 1, stops: true},
		"an unknown model":          {retries: 3, errs: []error{&llm.Error{Kind: llm.UnknownModel}}, attempts: 1, stops: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l, start, attempts := NewLimiter(2, time.Minute, test.retries), time.Now(), 0
				err := l.Retry(t.Context(), play(&attempts, test.errs...))
				if attempts != test.attempts || (err == nil) != test.ok || (l.Stopped() != nil) != test.stops {
					t.Errorf("%d attempts, error %v, stopped by %v", attempts, err, l.Stopped())
				}
				if elapsed := time.Since(start); (test.elapsed != 0 || test.attempts == 1) && elapsed != test.elapsed {
					t.Errorf("it took %v, want %v", elapsed, test.elapsed)
				}
				if err := l.Once(t.Context(), func(context.Context) error { return nil }); errors.Is(err, ErrStopped) != test.stops {
					t.Errorf("the next call gives %v", err)
				}
			})
		})
	}
}

func TestRateLimitHoldsEveryWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := NewLimiter(2, time.Minute, 1), time.Now()
		var wg sync.WaitGroup
		wg.Go(func() { _ = l.Retry(t.Context(), play(new(int), limited(10*time.Second), nil)) })
		synctest.Wait()
		testkit.Must(t, l.Once(t.Context(), func(context.Context) error {
			if waited := time.Since(start); waited != 10*time.Second {
				t.Errorf("another worker called after %v, want 10s", waited)
			}
			return nil
		}))
		wg.Wait()
	})
}

func TestWaitBeyondTheDeadlineStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		l := NewLimiter(1, time.Minute, 1)
		_ = l.Retry(ctx, play(new(int), limited(6*time.Second)))
		testkit.Must(t, ctx.Err())
		testkit.ErrorContains(t, l.Stopped(), "rate limited", "a further wait of 6s")
	})
}
