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
	"example.com/assay/internal/grade"
	"example.com/assay/internal/jsonval"
	"example.com/assay/internal/phrase"
	"example.com/assay/internal/said"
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
	case c.Stray != nil && c.Label == "":
		return fmt.Errorf("it has a ready answer, which would be graded in place of the target at %s; "+
			"if it is the reference, map its column to expected; to grade it, draw on its file from a header with target: none", c.Stray)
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
		_, reportsCalls := said.Calls(turn, out)
		out.Transcript = said.Since(turn, out.Transcript)
		answer, _ := phrase.AfterReasoning(out.Answer)
		steps, answers = append(steps, step{turn, out}), append(answers, answer)

		response := out.Transcript
		if len(response) == 0 {
			response = eval.Transcript{{Role: "assistant", Text: out.Answer, Calls: out.ToolCalls}}
		} else if answer != out.Answer && response.FinalText() != out.Answer { // bans read the reasoning too
			response = append(slices.Clip(response), eval.Message{Role: "assistant", Text: out.Answer})
		}
		whole.Transcript = slices.Concat(whole.Transcript, eval.Transcript{{Role: "user", Text: turn.Input}}, response)
		if calls, _ := said.Calls(turn, out); reportsCalls {
			whole.ToolCalls = append(append([]eval.ToolCall{}, whole.ToolCalls...), calls...)
		}
		if out.Data != nil {
			whole.Data = out.Data
		}
		whole.Passages, whole.Citations = union(whole.Passages, out.Passages), union(whole.Citations, out.Citations)
		whole.LatencyMS, whole.CostUSD = sum(whole.LatencyMS, out.LatencyMS), sum(whole.CostUSD, out.CostUSD)
		whole.Declined, whole.Confidence = out.Declined, out.Confidence
	}
	whole.Answer = strings.Join(answers, "\n\n")
	return steps, whole, nil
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
		if e.Needs == 0 {
			tied.Children = []eval.Evaluator{} // so that a referee is given the turn's output, and not the whole
		}
		if e.Run != nil {
			tied.Run = func(ctx context.Context, _ eval.Case, _ eval.Output) (s eval.Score, err error) {
				if s = grade.One(ctx, e, st.c, st.out); s.Verdict == eval.Invalid {
					err = errors.New(s.Reasoning)
				}
				return s, err
			}
		}
		list[j] = tied
	}
	return list
}
