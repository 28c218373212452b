package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/report"
	"example.com/assay/llm"
)

func init() { register(simulated{}) }

// A Simulator is the model that plays the user.
type Simulator struct {
	Config llm.Config
	Client llm.Model
}

// simulated has a model pursue the case's goal, until it is done or out of turns.
type simulated struct{}

const (
	defaultTurns = 10
	mostTurns    = 1000
)

func (simulated) takes(c *eval.Case) bool { return c.User != nil && len(c.Turns) == 0 }

func (simulated) check(c *eval.Case, ready bool) error {
	switch {
	case text.Blank(c.Goal):
		return errors.New("it has a user and no goal; say what the user wants")
	case c.User.MaxTurns < 0 || c.User.MaxTurns > mostTurns:
		return fmt.Errorf("max_turns is %d; want 1 to %d", c.User.MaxTurns, mostTurns)
	case c.Output != nil || c.Outputs != nil:
		return errors.New("it has a user, and an output beside it; to grade a talk that has been had, remove the user")
	case ready:
		return errors.New("its user has nobody to talk to; give the suite a target")
	}
	return nil
}

func (simulated) steps(*eval.Case) []Step { return nil }

func (simulated) run(ctx context.Context, c *eval.Case, to parties) (r Result, err error) {
	talk, user := newConversation(c.History), newUser(c, to.user)
	defer func() {
		if r.Output = talk.output(); err != nil {
			r.Ended = report.Broken
		}
	}()
	for n := 1; n <= cmp.Or(c.User.MaxTurns, defaultTurns); n++ {
		next := utterance{Message: c.Input, Done: new(false)}
		if n > 1 || text.Blank(c.Input) {
			if next, err = user.speak(ctx, n == 1); err != nil && n == 1 {
				return r, fmt.Errorf("the simulated user could not open the talk: %w", err)
			} else if err != nil {
				return r, fmt.Errorf("after turn %d, the simulated user could not go on: %w", n-1, err)
			}
		}
		// A last message is delivered too, as it often holds the consent that the app has asked for.
		if !text.Blank(next.Message) {
			step := turnOf(c, n, eval.Turn{Input: next.Message})
			if err := talk.say(ctx, &step, to.app); err != nil {
				return r, err
			}
			r.Steps = append(r.Steps, step)
			user.said(next.Message)
			user.heard(step.Output.Answer)
		}
		if *next.Done {
			r.Ended = report.UserDone
			return r, nil
		}
	}
	r.Ended = report.MaxTurns
	return r, nil
}
