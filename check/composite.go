package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/evalkit"
)

// An Aggregator combines the scores of a composite's children into one.
type Aggregator interface {
	// Aggregate combines the children's scores. None is invalid or has the severity
	// [eval.Report]. If the aggregator needs no model, it may be called again with
	// hypothetical scores, to find out whether the judged children decided the verdict.
	Aggregate(ctx context.Context, c eval.Case, out eval.Output, children []eval.Score) (eval.Score, error)
	// Validate returns an error if the aggregator cannot combine these children for c.
	Validate(c eval.Case, children []eval.Evaluator) error
	// Needs lists the models that Aggregate calls.
	Needs() eval.Needs
}

// Composite returns an evaluator that runs all the children and combines their
// scores with agg. A nil agg is a [WeightedAverage].
//
// If a child is invalid, so is the composite. A required child must pass, and a
// child whose severity is report is shown and left out of the aggregate. A
// failure is mechanical if it would happen even with every judged child perfect,
// and otherwise a miss; it is critical if a critical child failed.
func Composite(agg Aggregator, children ...eval.Evaluator) eval.Evaluator {
	if agg == nil {
		agg = WeightedAverage(nil)
	}
	gating := slices.DeleteFunc(slices.Clone(children), func(e eval.Evaluator) bool { return e.Severity == eval.Report })
	e := eval.Evaluator{Type: "composite", Needs: agg.Needs(), Children: children}
	for _, child := range children {
		e.Needs |= child.Needs
	}
	validate := func(c eval.Case) error {
		if len(gating) == 0 {
			return errors.New("it has no children that gate; list some under evaluators")
		}
		return agg.Validate(c, gating)
	}
	e.Validate = validate
	e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		if err := validate(c); err != nil {
			return eval.Score{}, err
		}
		scores := evalkit.All(ctx, children, c, out)
		s, err := combination{agg, c, out}.score(ctx, slices.DeleteFunc(slices.Clone(scores), func(s eval.Score) bool { return s.Severity == eval.Report }))
		s.Children = scores
		return s, err
	}
	return e
}

// A combination is an aggregator applied to one output.
type combination struct {
	agg Aggregator
	c   eval.Case
	out eval.Output
}

func (k combination) score(ctx context.Context, children []eval.Score) (eval.Score, error) {
	if i := slices.IndexFunc(children, func(s eval.Score) bool { return s.Verdict == eval.Invalid }); i >= 0 {
		return eval.Score{}, fmt.Errorf("%s: %s", children[i].Name, children[i].Reasoning)
	}
	s := require(k.aggregate(ctx, children), children)
	if s.Verdict == eval.Invalid {
		return s, errors.New(s.Reasoning)
	}
	for _, child := range children {
		if child.Verdict == eval.Fail || child.Required && child.Verdict != eval.Pass {
			s.Misses = append(s.Misses, child.Name)
		} else {
			s.Hits = append(s.Hits, child.Name)
		}
		if s.Verdict != eval.Pass && child.Verdict != eval.Pass && child.Severity == eval.Critical {
			s.Severity = eval.Critical
		}
	}
	if k.agg.Needs() == 0 && !slices.ContainsFunc(children, soft) {
		return s, nil
	}
	best := sync.OnceValue(func() eval.Score { return k.suppose(ctx, children, true) })
	worst := sync.OnceValue(func() eval.Score { return k.suppose(ctx, children, false) })
	whatIf := func(atBest bool) eval.Score {
		if atBest {
			return best()
		}
		return worst()
	}
	passed := s.Verdict == eval.Pass
	other := whatIf(!passed)
	s.Judged, s.WhatIf = other.Verdict != eval.Invalid && (other.Verdict == eval.Pass) != passed, whatIf
	return s, nil
}

// aggregate runs the aggregator through [eval.Evaluator.Evaluate], so that a panic
// or a malformed score becomes invalid.
func (k combination) aggregate(ctx context.Context, children []eval.Score) eval.Score {
	return eval.Evaluator{Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		return k.agg.Aggregate(ctx, c, out, children)
	}}.Evaluate(ctx, k.c, k.out)
}

// suppose returns the score that the composite would have if every judge gave its
// best score, or its worst.
func (k combination) suppose(ctx context.Context, children []eval.Score, best bool) eval.Score {
	extreme := eval.Failed("supposed")
	if best {
		extreme = eval.Passed("supposed")
	}
	children = slices.Clone(children)
	for i, child := range children {
		other := extreme
		if child.WhatIf != nil && child.Severity != eval.Miss {
			other = child.WhatIf(best)
		} else if !soft(child) {
			continue
		}
		children[i].Verdict, children[i].Value = other.Verdict, other.Value
	}
	if k.agg.Needs() != 0 {
		return require(extreme, children) // the aggregator is a judge too
	}
	return require(k.aggregate(ctx, children), children)
}

// soft reports whether a score depends on a judge, or has the severity miss and so
// is treated as if it did.
func soft(s eval.Score) bool {
	return s.Judged || s.Severity == eval.Miss || s.WhatIf != nil
}

// require fails s if a required child did not pass.
func require(s eval.Score, children []eval.Score) eval.Score {
	i := slices.IndexFunc(children, func(child eval.Score) bool { return child.Required && child.Verdict != eval.Pass })
	if i < 0 || s.Verdict == eval.Invalid {
		return s
	}
	return eval.Failed("the required %s did not pass", children[i].Name)
}
