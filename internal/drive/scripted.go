package drive

import (
	"context"
	"errors"
	"slices"

	"example.com/assay/eval"
)

func init() { register(scripted{}) }

// scripted plays a case's turns in order.
type scripted struct{}

func (scripted) takes(c *eval.Case) bool { return len(c.Turns) > 0 }

func (scripted) check(c *eval.Case, ready bool) error {
	switch {
	case c.User != nil:
		return errors.New("it has turns, and a user beside them; script the talk or simulate it")
	case c.Outputs != nil:
		return errors.New("it has outputs, and turns beside them; keep one")
	case c.Input != "" || c.Output != nil:
		return errors.New("it has turns, and an input or an output beside them; move that into a turn")
	case ready && slices.ContainsFunc(c.Turns, func(t eval.Turn) bool { return t.Output == nil }):
		return errors.New("a turn has nothing to grade; give each an output, or the suite a target")
	}
	return nil
}

func (scripted) steps(c *eval.Case) []Step {
	steps := make([]Step, len(c.Turns))
	for i, t := range c.Turns {
		steps[i] = turnOf(c, i+1, t)
	}
	return steps
}

func (s scripted) run(ctx context.Context, c *eval.Case, to parties) (Result, error) {
	return play(ctx, c.History, s.steps(c), to.app)
}
