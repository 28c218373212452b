package replay

import (
	"context"
	"errors"
	"net/http"
)

type caseKey struct{}

// running is the context value that ties a request to its case.
type running struct {
	tape   *Tape
	ctx    context.Context
	cancel context.CancelFunc
}

// WithTape returns a context whose calls go to tape.
func WithTape(ctx context.Context, tape *Tape) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	return context.WithValue(ctx, caseKey{}, running{tape, ctx, cancel}), cancel
}

// Transport returns a round tripper that records and replays requests. It uses the
// tape in the request's context or, if there is none, the tape in ctx.
func Transport(ctx context.Context) http.RoundTripper { return transport{ctx} }

type transport struct{ ctx context.Context }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	c, ok := req.Context().Value(caseKey{}).(running)
	if !ok {
		c, ok = t.ctx.Value(caseKey{}).(running)
	}
	if !ok {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, errors.New("this request belongs to no case; pass the target's context to HTTPClient or to the request")
	}
	// The call ends with its case, even if the app gave it no context.
	ctx, cancel := context.WithCancel(req.Context())
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	resp, err := c.tape.RoundTrip(req.WithContext(ctx))
	if err == nil {
		resp.Request = req
	} else if c.tape.Missed() {
		c.cancel() // or the app would spend seconds on retries that cannot succeed
	}
	return resp, err
}
