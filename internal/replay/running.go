package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/replay/wire"
)

// running knows the suites whose Go targets are running. It is the process's, as a
// request that has lost its context says nothing of where it came from.
var running watchers

type watchers struct {
	mu      sync.Mutex
	suites  map[*Store]*watcher
	outside Outside
}

type watcher struct {
	serial  bool     // cases run one at a time
	current *Binding // the running case, if serial
}

// Outside describes the model calls that were made while no suite was running.
type Outside struct {
	// Refused is the error of one that came through [Transport], if any did.
	Refused error
	// Live counts by host those that were sent as they were.
	Live map[string]int
}

// CallsOutside returns the model calls so far that belonged to no suite.
func CallsOutside() Outside {
	running.mu.Lock()
	defer running.mu.Unlock()
	return Outside{running.outside.Refused, maps.Clone(running.outside.Live)}
}

// Watch makes the store answer for the model calls in this process that carry no
// case's context, until stop is called. If serial, they belong to the running case.
// Otherwise they are refused, and fail the suite.
func (s *Store) Watch(serial bool) (stop func()) {
	running.mu.Lock()
	defer running.mu.Unlock()
	set(&running.suites, s, &watcher{serial: serial})
	return func() {
		running.mu.Lock()
		defer running.mu.Unlock()
		delete(running.suites, s)
	}
}

// begin notes that b's case has begun, and returns the function that ends it.
func (w *watchers) begin(b *Binding) context.CancelFunc {
	w.mu.Lock()
	defer w.mu.Unlock()
	suite := w.suites[b.tape.store]
	if suite == nil || !suite.serial {
		return b.cancel
	}
	suite.current = b
	return func() {
		b.cancel()
		w.mu.Lock()
		defer w.mu.Unlock()
		if suite.current == b {
			suite.current = nil
		}
	}
}

// adopt returns the case that a request with no context belongs to, or nil if it is to be
// sent as it is. wired reports that it came through [Transport], and so was meant to be recorded.
func (w *watchers) adopt(r request, wired bool) (*Binding, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	stores := slices.Collect(maps.Keys(w.suites))
	if len(stores) == 1 && w.suites[stores[0]].current != nil {
		return w.suites[stores[0]].current, nil
	}
	if !r.toModel() && !slices.ContainsFunc(stores, func(s *Store) bool { return s.noCase().records(r) }) {
		for _, s := range stores {
			s.noCase().Passed(r.URL.Host)
		}
		return nil, nil
	}
	if stores == nil && !wired {
		add(&w.outside.Live, r.URL.Host, 1)
		return nil, nil
	}
	err := finalError{fmt.Errorf("a model call to %s belongs to no case, and was refused; give the request the target's context, "+
		"or that of evaltest.Setup, or set concurrency: 1", r.URL.Host)}
	if stores == nil {
		w.outside.Refused = cmp.Or[error](w.outside.Refused, err)
	}
	for _, s := range stores {
		s.noCase().Refuse(err)
	}
	return nil, err
}

// Claim decides on a request that is about to leave by the default transport, without
// using up its body. It returns the binding that must answer it, or nil to let it go.
func Claim(req *http.Request) (b *Binding, err error) {
	if isDirect(req.Context()) {
		return nil, nil
	}
	r := peek(req)
	r.spareOwn(process.Serves)
	if b = bindingOf(req.Context()); b == nil {
		if b, err = running.adopt(r, false); b == nil {
			return nil, err
		}
	} else {
		b.expect(req.URL.Host)
	}
	switch t := b.tape; {
	case r.kind == wire.Socket:
		return nil, t.admitSocket()
	case !t.records(r) && (r.kind != wire.Trace || !t.Mode().Offline()) && (r.read || !wire.Readable(req)):
		t.Passed(req.URL.Host)
		return nil, nil
	case b.Ended():
		return nil, errClosed
	}
	b.tape.locked(func() { set(&b.tape.app.claimed, req.URL, true) }) // by URL, as a transport may ask again when it retries
	return b, nil
}

// peek classifies a request by a copy of its body, if one can be had.
func peek(req *http.Request) request {
	r := request{Request: req, read: req.Body == nil || req.Body == http.NoBody}
	if !r.read && req.GetBody != nil && wire.Readable(req) {
		r.Request = new(*req)
		var err error
		if r.Body, err = req.GetBody(); err == nil {
			r.read = r.readBody() == nil
		}
	}
	r.kind = wire.KindOf(req, r.body)
	return r
}
