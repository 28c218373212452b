package eval

import "context"

// A Variant is one version of the app, such as with another prompt or model. A suite
// gates on its first variant, and compares the others with it.
type Variant struct {
	// Name identifies the variant in subtests, reports and recordings.
	Name string
	// Target and Session are as in a suite. With neither, the variant is the suite's own app.
	Target  func(ctx context.Context, c Case) (Output, error)
	Session func(ctx context.Context, c Case) (Session, error)
}
