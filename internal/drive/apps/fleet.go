package apps

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// The failures after which no more copies are started. Those that run carry on.
const (
	maxFailedStarts = 3  // exits in a row while starting; one may only have lost its port
	maxLosses       = 10 // copies lost on a case, while none has ever answered
)

// A fleet keeps count of the copies of an app in one run.
type fleet struct {
	mu      sync.Mutex
	changed *sync.Cond
	size    int // the copies that run, or are about to
	limit   int // of size
	all     map[*replica]bool
	idle    []*replica

	failedStarts, losses int
	works                bool  // some case has been answered
	broken               error // why no more copies are started

	open context.Context // ends when the fleet is closed
	end  context.CancelFunc
}

func newFleet(limit int) *fleet {
	f := &fleet{limit: limit, all: map[*replica]bool{}}
	f.open, f.end = context.WithCancel(context.Background())
	f.changed = sync.NewCond(&f.mu)
	return f
}

// update changes f, and wakes those who wait in take.
func (f *fleet) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
	f.changed.Broadcast()
}

// take waits for an idle copy, or for room to start one. For room it returns nil,
// and the caller must then call add or drop.
func (f *fleet) take(ctx context.Context) (*replica, error) {
	defer context.AfterFunc(ctx, func() { f.update(func() {}) })()
	f.mu.Lock()
	defer f.mu.Unlock()
	for {
		switch last := len(f.idle) - 1; {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case f.open.Err() != nil:
			return nil, errors.New("the run has ended")
		case last >= 0:
			r := f.idle[last]
			f.idle = f.idle[:last]
			return r, nil
		case f.broken == nil && f.size < f.limit:
			f.size++
			return nil, nil
		case f.size == 0:
			return nil, f.broken
		}
		f.changed.Wait()
	}
}

func (f *fleet) add(r *replica) { f.update(func() { f.all[r] = true }) }

// put makes r idle, after it has answered.
func (f *fleet) put(r *replica) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.idle = append(f.idle, r); !f.works && f.losses >= maxLosses {
		f.broken = nil // it was only slower than the failures
	}
	f.works = true
	f.changed.Signal() // this is once a case, and only one waiter can have r
}

// drop kills r, which is nil if it never ran, and frees its place. It counts the
// failure err against the app, unless that is nil.
func (f *fleet) drop(r *replica, err error) {
	if r != nil {
		r.stop(0)
	}
	f.update(func() {
		delete(f.all, r)
		f.size--
		_, isLost := errors.AsType[lost](err)
		switch {
		case err == nil, f.broken != nil:
		case r != nil && r.used:
			if f.losses++; !f.works && f.losses >= maxLosses {
				f.broken = fmt.Errorf("it was not started again, after failing on %d cases and answering none; the last time: %w", maxLosses, err)
			}
		default:
			if f.failedStarts++; !isLost || f.failedStarts >= maxFailedStarts {
				f.broken = fmt.Errorf("it did not start: %w", err)
			}
		}
	})
}

// started notes that a copy has got ready, so that only failures in a row add up.
func (f *fleet) started() { f.update(func() { f.failedStarts = 0 }) }

// close ends every copy.
func (f *fleet) close() {
	var wg sync.WaitGroup
	f.update(func() {
		f.end()
		for r := range f.all {
			wg.Go(func() { r.stop(grace) })
		}
	})
	wg.Wait()
}
