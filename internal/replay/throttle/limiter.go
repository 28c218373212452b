// Package throttle governs the calls that really reach a provider: how many run at
// once, how long each may take, when to try again, and when to stop altogether.
package throttle

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"example.com/assay/llm"
)

// ErrStopped is the error of every call after the run has been stopped. [Limiter.Stopped]
// gives the cause, so that it is reported once and not by every case.
var ErrStopped = errors.New("no reply, because the run was stopped")

// A Limiter applies the concurrency limit, the timeout and retries to live calls.
// All the workers of a suite share one.
type Limiter struct {
	timeout time.Duration
	retries int
	slots   chan struct{}
	stopped context.Context
	stop    context.CancelCauseFunc

	mu          sync.Mutex
	resume      time.Time // no call starts before this
	lastSuccess time.Time
}

// NewLimiter returns a limiter with the given bounds.
func NewLimiter(concurrency int, timeout time.Duration, retries int) *Limiter {
	l := &Limiter{timeout: timeout, retries: retries, slots: make(chan struct{}, concurrency)}
	l.stopped, l.stop = context.WithCancelCause(context.Background())
	return l
}

// Stop refuses every further call. Calls in progress may finish, as they are already paid for.
func (l *Limiter) Stop(cause error) { l.stop(cause) }

// Stopped returns why the run was stopped, or nil.
func (l *Limiter) Stopped() error { return context.Cause(l.stopped) }

// An Attempt is one request to a provider.
type Attempt = func(context.Context) error

// Once waits for a free slot, and then makes one attempt under the timeout.
func (l *Limiter) Once(ctx context.Context, attempt Attempt) error {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-l.stopped.Done():
		return ErrStopped
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	for pause := l.pause(); pause > 0; pause = l.pause() {
		if err := l.sleep(ctx, pause); err != nil {
			return err
		}
	}
	if l.Stopped() != nil {
		return ErrStopped
	}
	ctx, cancel := context.WithTimeoutCause(ctx, l.timeout, timeoutError(l.timeout))
	defer cancel()
	err := attempt(ctx)
	if e, ok := errors.AsType[*llm.Error](err); ok && (e.Kind == llm.BadKey || e.Kind == llm.QuotaSpent) {
		return l.fail(err)
	}
	if err == nil {
		l.mu.Lock()
		l.lastSuccess = time.Now()
		l.mu.Unlock()
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("the call timed out after %v (request_timeout)", time.Duration(e))
}

// Retries returns how many times a failed call is made again.
func (l *Limiter) Retries() int { return l.retries }

// Retry repeats [Limiter.Once] while the failure may be temporary and retries
// remain. Waiting out a rate limit does not use up a retry, but with retries set
// to 0 it is not retried either.
func (l *Limiter) Retry(ctx context.Context, attempt Attempt) error {
	start := time.Now()
	for tries, retries := 0, 0; ; tries++ {
		err := l.Once(ctx, attempt)
		if err == nil || errors.Is(err, ErrStopped) || ctx.Err() != nil {
			return err
		}
		e, ok := errors.AsType[*llm.Error](err)
		if !ok {
			e = &llm.Error{Kind: llm.Unavailable}
		}
		switch {
		case e.Kind == llm.UnknownModel:
			return l.fail(err)
		case e.Kind == llm.RateLimited || e.RetryAfter > 0:
			if !l.holdAll(ctx, start, delay(e, tries)) {
				return l.fail(fmt.Errorf("%w; a further wait of %v would pass request_timeout or the deadline: try later, or lower concurrency",
					err, delay(e, tries).Round(time.Millisecond)))
			}
		}
		if e.Kind != llm.RateLimited || l.retries == 0 {
			retries++
		}
		if retries > l.retries || e.Kind == llm.TooLong || e.Kind == llm.Rejected {
			return err
		}
		if _, unusable := errors.AsType[Unusable](err); !unusable && e.Kind == llm.Unavailable && e.RetryAfter == 0 {
			if l.sleep(ctx, delay(e, tries)) != nil {
				return err
			}
		}
	}
}

// Unusable wraps the error for a reply that arrived but could not be used. The
// provider is healthy, so the retry does not wait.
type Unusable struct{ Err error }

func (u Unusable) Error() string { return u.Err.Error() }
func (u Unusable) Unwrap() error { return u.Err }

// delay returns the wait that the provider asked for, or else a backoff that
// doubles from half a second to eight, with jitter.
func delay(e *llm.Error, tries int) time.Duration {
	if e.RetryAfter > 0 {
		return e.RetryAfter
	}
	d := 500 * time.Millisecond << min(tries, 4)
	return d - rand.N(d/4)
}

// holdAll pauses every worker's calls for d. It returns false instead if that would pass
// the deadline, or leave the run without progress for longer than the timeout.
func (l *Limiter) holdAll(ctx context.Context, waitingSince time.Time, d time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	resume := time.Now().Add(d)
	if deadline, ok := ctx.Deadline(); ok && resume.After(deadline) {
		return false
	}
	if min(resume.Sub(waitingSince), resume.Sub(l.lastSuccess)) > l.timeout {
		return false
	}
	if resume.After(l.resume) {
		l.resume = resume
	}
	return true
}

func (l *Limiter) pause() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Until(l.resume)
}

func (l *Limiter) sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-l.stopped.Done():
		return ErrStopped
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// fail stops the run for a failure that every other call would meet too.
func (l *Limiter) fail(cause error) error {
	l.Stop(cause)
	return ErrStopped
}
