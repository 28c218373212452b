package drive

import (
	"context"
	"errors"

	"example.com/assay/eval"
)

// oneShot asks the app once.
type oneShot struct{}

func (oneShot) takes(*eval.Case) bool { return true }

func (oneShot) check(c *eval.Case, ready bool) error {
	if ready && c.Output == nil && len(c.Outputs) == 0 {
		return errors.New("there is nothing to grade; give the case an output, or the suite a target")
	}
	return nil
}

func (oneShot) steps(*eval.Case) []Step { return nil }

func (oneShot) run(ctx context.Context, c *eval.Case, to parties) (Result, error) {
	out, err := to.app(ctx, *c)
	return Result{Output: out}, err
}
