package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/testkit"
)

// This file adds a driver as any other would be added, and so shows that one file is enough.
func init() { register(doubting{}) }

// doubting asks a case's question, and then whether the app is sure.
type doubting struct{}

func (doubting) takes(c *eval.Case) bool { return slices.Contains(c.Tags, "doubt") }

func (doubting) check(_ *eval.Case, ready bool) error {
	if ready {
		return errors.New("there is no app to doubt")
	}
	return nil
}

func (doubting) steps(c *eval.Case) []Step {
	return []Step{{Name: "question", Case: eval.Case{Input: c.Input}}, {Name: "doubt", Case: eval.Case{Input: "Sure?"}}}
}

func (d doubting) run(ctx context.Context, c *eval.Case, to parties) (Result, error) {
	return play(ctx, c.History, d.steps(c), to.app)
}

func TestANewDriverTakesItsCases(t *testing.T) {
	app := apps.Func(func(_ context.Context, c eval.Case) (eval.Output, error) {
		return eval.Output{Answer: fmt.Sprint(c.Input, " after ", len(c.History))}, nil
	})
	doubted := eval.Case{Input: "Why?", Tags: []string{"doubt"}}
	for _, test := range []struct {
		c     eval.Case
		steps int
		want  string
	}{
		{doubted, 2, "Why? after 0\n\nSure? after 2"},
		{eval.Case{Input: "Why?"}, 0, "Why? after 0"},
		{eval.Case{Turns: []eval.Turn{{Input: "How?"}}}, 1, "How? after 0"},
	} {
		p := For(&test.c, app, nil)
		testkit.Must(t, p.Check(&test.c, false))
		got, err := p.Run(t.Context(), &test.c, offlineTape(t))
		if steps := len(p.Steps(&test.c)); err != nil || got.Output.Answer != test.want || steps != test.steps || p.OneShot() != (steps == 0) {
			t.Errorf("got %q in %d steps, %v; want %q in %d", got.Output.Answer, steps, err, test.want, test.steps)
		}
	}
	testkit.ErrorContains(t, For(&doubted, nil, nil).Check(&doubted, false), "there is no app to doubt")
}
