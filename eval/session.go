package eval

import "context"

// A Session is the app as one trial of one case sees it, with a backend of its own.
type Session struct {
	// Target runs the app on the case, or on each of its turns in order.
	Target func(ctx context.Context, c Case) (Output, error)
	// State, if set, reads the backend. It fills in [Output.InitialState] before the first
	// turn, and [Output.State] after each, unless Target has.
	State func(ctx context.Context) (any, error)
	// Close, if set, frees the backend. It is called once, however the trial ends, and an
	// error from it makes the case invalid.
	Close func() error
}
