package runner

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/jsonval"
	"example.com/assay/internal/target"
)

// A step is one turn of a conversation as a case of its own, and its output.
type step struct {
	c   eval.Case
	out eval.Output
}

// turnCase returns turn i of c as the target and the turn's evaluators see it.
func turnCase(c eval.Case, i int, history eval.Transcript) eval.Case {
	t := c.Turns[i]
	c.Input, c.Rubric, c.Expected, c.Evaluators, c.Output = t.Input, t.Rubric, t.Expected, t.Evaluators, t.Output
	c.Category, c.Turns, c.History = "", nil, slices.Clip(history)
	return c
}

func (s *Suite) validateTurns(c *dataset.Case) error {
	switch {
	case len(c.Turns) > 0 && (c.Input != "" || c.Output != nil):
		return errors.New("it has turns, and an input or an output beside them; move that into a turn")
	case s.target(c) != nil:
		return s.target(c).Check(c.Case)
	case s.cfg.Partial || s.cfg.Unaimed:
	case len(c.Turns) == 0 && !c.Ready():
		return errors.New("there is nothing to grade; give the case an output, or the suite a target")
	case slices.ContainsFunc(c.Turns, func(t eval.Turn) bool { return t.Output == nil }):
		return errors.New("a turn has nothing to grade; give each an output, or the suite a target")
	}
	return nil
}

// converse plays c's turns, and returns each step and the output of the whole.
func (s *Suite) converse(ctx context.Context, app target.Target, c eval.Case, tape *fixture.Tape) (steps []step, whole eval.Output, err error) {
	whole = eval.Output{Transcript: slices.Clone(c.History), LatencyMS: new(0.0), CostUSD: new(0.0)}
	var answers []string
	for i := range c.Turns {
		turn := turnCase(c, i, whole.Transcript)
		out, err := s.output(ctx, app, turn, tape)
		if err != nil {
			return nil, whole, fmt.Errorf("turn %d: %w", i+1, err)
		}
		out.Transcript = since(turn, out.Transcript)
		steps, answers = append(steps, step{turn, out}), append(answers, out.Answer)

		said := out.Transcript
		if len(said) == 0 {
			said = eval.Transcript{{Role: "assistant", Text: out.Answer, Calls: out.ToolCalls}}
		}
		whole.Transcript = slices.Concat(whole.Transcript, eval.Transcript{{Role: "user", Text: turn.Input}}, said)
		whole.Passages, whole.Citations = union(whole.Passages, out.Passages), union(whole.Citations, out.Citations)
		whole.LatencyMS, whole.CostUSD = sum(whole.LatencyMS, out.LatencyMS), sum(whole.CostUSD, out.CostUSD)
		whole.Declined, whole.Confidence = out.Declined, out.Confidence
	}
	whole.Answer = strings.Join(answers, "\n\n")
	return steps, whole, nil
}

// since returns what followed the user's turn. A target may give that alone, or
// the whole conversation so far.
func since(turn eval.Case, t eval.Transcript) eval.Transcript {
	for i, m := range slices.Backward(t) {
		if m.Role == "user" && strings.Contains(m.Text, turn.Input) {
			return t[i+1:]
		}
	}
	return t
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// sum is unknown if either part is.
func sum(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	total, _ := new(big.Rat).Add(jsonval.Decimal(*a), jsonval.Decimal(*b)).Float64()
	return &total
}

// turnEvaluators returns the checks of turn i, tied to that turn whatever case
// and output they are then given.
func turnEvaluators(i int, st step, rules func([]eval.Evaluator) []eval.Evaluator) []eval.Evaluator {
	list := append(check.Rubric(st.c), rules(st.c.Evaluators)...)
	for j, e := range list {
		tied := e.Named(fmt.Sprintf("turn %d: %s", i+1, e))
		tied.Validate = func(eval.Case) error { return e.Check(st.c) }
		tied.Children = e.Children[:0] // still a composite if it was one, and its children are checked above
		if e.Run != nil {
			tied.Run = func(ctx context.Context, _ eval.Case, _ eval.Output) (eval.Score, error) {
				return e.Run(ctx, st.c, st.out)
			}
		}
		list[j] = tied
	}
	return list
}
