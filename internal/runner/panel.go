package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/fixture"
	"example.com/assay/judge"
	"example.com/assay/llm"
)

// A seat is one vote: a model of the panel, or one sample of it.
type seat struct {
	cfg    llm.Config
	client llm.Model
	sample int // how many seats before it have the same model
}

// in returns a context in which judged evaluators ask this seat, through tape.
func (s seat) in(ctx context.Context, tape *fixture.Tape) context.Context {
	recorded := tape.Model(fixture.Judge, s.cfg, s.client)
	if s.sample == 0 {
		return judge.WithModel(ctx, recorded)
	}
	return judge.WithModel(ctx, llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		req.Sample = s.sample
		return recorded.Complete(ctx, req)
	}))
}

// judgeName names the judge in reports, such as "openai:a ×3" or "openai:a, gemini:b".
func judgeName(seats []seat) string {
	var names []string
	votes := map[string]int{}
	for _, s := range seats {
		if votes[s.cfg.Model]++; s.sample == 0 {
			names = append(names, s.cfg.Model)
		}
	}
	for i, name := range names {
		if votes[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, votes[name])
		}
	}
	return strings.Join(names, ", ")
}

// polled returns the evaluators, with those that ask the judge put to a vote.
func polled(evaluators []eval.Evaluator, seats []seat, tape *fixture.Tape) []eval.Evaluator {
	evaluators = slices.Clone(evaluators)
	for i, e := range evaluators {
		if e.Needs&eval.NeedsJudge != 0 {
			evaluators[i].Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
				return poll(seats, func(s seat) eval.Score { return e.Evaluate(s.in(ctx, tape), c, out) })
			}
		}
	}
	return evaluators
}

// poll asks the seats in turn until the majority is certain, and returns the
// score that made it so. A tie fails, and a seat with no verdict is not outvoted.
func poll(seats []seat, ask func(seat) eval.Score) (score eval.Score, _ error) {
	var votes []eval.Vote
	passes := 0
	for _, s := range seats {
		if score = ask(s); score.Verdict == eval.Invalid {
			return score, fmt.Errorf("vote %d, of %s: %s", len(votes)+1, s.cfg.Model, score.Reasoning)
		}
		if votes = append(votes, eval.Vote{Judge: s.cfg.Model, Verdict: score.Verdict, Value: score.Value}); score.Verdict == eval.Pass {
			passes++
		}
		if 2*passes > len(seats) || 2*(len(votes)-passes) >= len(seats) {
			break
		}
	}
	score.Votes = votes
	score.Reasoning += fmt.Sprintf(" (votes: %d for, %d against)", passes, len(votes)-passes)
	return score, nil
}
