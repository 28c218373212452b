package replay

import (
	"context"
	"errors"
	"net/http"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/replay/wire"
)

type caseKey struct{}

// A Binding is the context value that ties a request to its tape.
type Binding struct {
	tape   *Tape
	ctx    context.Context
	cancel context.CancelFunc

	// See [Binding.expect]. The tape's lock guards these.
	expected int
	admitted map[string]bool
}

// WithTape returns a context whose calls go to tape, and the function that ends it.
func WithTape(ctx context.Context, tape *Tape) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	b := &Binding{tape: tape, ctx: ctx, cancel: cancel}
	if tape.store.InProcess {
		ctx = b.watchConnections(ctx)
	}
	return context.WithValue(ctx, caseKey{}, b), running.begin(b)
}

func bindingOf(ctx context.Context) *Binding {
	b, _ := ctx.Value(caseKey{}).(*Binding)
	return b
}

// Transport returns a round tripper that records and replays model calls. It uses the
// tape in the request's context or, if there is none, the tape in ctx.
func Transport(ctx context.Context) http.RoundTripper { return transport{bindingOf(ctx)} }

type transport struct{ fallback *Binding }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	r, err := readRequest(req)
	if err != nil {
		return nil, err
	}
	b := bindingOf(req.Context())
	if b == nil {
		b = t.fallback
	}
	if b == nil && !isDirect(req.Context()) {
		if b, err = running.adopt(r, true); err != nil {
			return nil, err
		}
	}
	if b == nil || isDirect(req.Context()) {
		return http.DefaultTransport.RoundTrip(r.outgoing())
	}
	return b.roundTrip(r)
}

// Tape returns the tape that b's requests go to.
func (b *Binding) Tape() *Tape { return b.tape }

// Ended reports whether b's context has ended.
func (b *Binding) Ended() bool { return b.ctx.Err() != nil }

// RoundTrip answers a request for which [Claim] returned b.
func (b *Binding) RoundTrip(req *http.Request) (*http.Response, error) {
	b.tape.locked(func() { b.tape.app.arrived++ })
	r, err := readRequest(req)
	if err != nil {
		return nil, err
	}
	r.spareOwn(process.Serves) // Claim could not, if the body can be read only once
	return b.roundTrip(r)
}

func (b *Binding) roundTrip(r request) (*http.Response, error) {
	asked := r.Request
	if r.kind != wire.Socket && b.tape.records(r) {
		// A recorded call ends with its case, even if the app gave it no context.
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(b.ctx, cancel)()
		r.Request = r.WithContext(ctx)
	}
	resp, err := b.tape.route(r, b.tape.store.Transport)
	if err == nil {
		resp.Request = asked
	} else if errors.Is(err, ErrFinal) {
		b.cancel() // or the app would spend seconds on retries
	}
	return resp, err
}
