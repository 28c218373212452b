package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// Threshold returns an aggregator that passes when at least the given fraction of
// children, from 0 to 1, pass or are borderline. Its value is the fraction that
// do. It is never borderline, and ignores weights.
func Threshold(share float64) Aggregator { return threshold(share) }

type threshold float64

func (threshold) Needs() eval.Needs { return 0 }

func (t threshold) Validate(eval.Case, []eval.Evaluator) error { return validThreshold(float64(t)) }

func (t threshold) Aggregate(_ context.Context, _ eval.Case, _ eval.Output, children []eval.Score) (eval.Score, error) {
	count := map[eval.Verdict]int{}
	for _, child := range children {
		count[child.Verdict]++
	}
	passed := count[eval.Pass] + count[eval.Borderline]
	s := eval.Score{Verdict: eval.Pass, Value: float64(passed) / float64(len(children))}
	relation := "meets"
	if s.Value < float64(t) {
		s.Verdict, relation = eval.Fail, "is below"
	}
	s.Reasoning = fmt.Sprintf("%d of %d passed: %s %s the threshold of %s",
		passed, len(children), wording.Against(s.Value, float64(t)), relation, wording.Number(float64(t)))
	if n := count[eval.Borderline]; n > 0 && s.Verdict == eval.Pass {
		s.Reasoning += fmt.Sprintf(", counting %d borderline", n)
	}
	return s, nil
}

// WeightedAverage returns an aggregator whose value is the exact weighted mean of
// the children's values. The bands of [eval.Scored] give the verdict. A child's
// weight is its entry in weights, by name, or else its own Weight, or else 1.
func WeightedAverage(weights map[string]float64) Aggregator { return average(weights) }

type average map[string]float64

func (average) Needs() eval.Needs { return 0 }

func (a average) weight(name string, own *float64) float64 {
	if w, ok := a[name]; ok {
		return w
	}
	return *cmp.Or(own, new(1.0))
}

func (a average) Validate(_ eval.Case, children []eval.Evaluator) error {
	var names []string
	weighty := false
	for _, child := range children {
		w := a.weight(child.String(), child.Weight)
		if err := notNegative("the weight of "+child.String(), w); err != nil {
			return err
		}
		if child.Weight != nil && *child.Weight != w {
			return fmt.Errorf("%s has one weight of its own and another in weights; keep one", child)
		}
		names, weighty = append(names, child.String()), weighty || w > 0
	}
	for _, name := range text.SortedKeys(a) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("weights names %q, which is no child that gates; %s", name, naming.Suggest(name, names))
		}
	}
	if !weighty {
		return errors.New("every weight is 0; make one of them more")
	}
	return nil
}

func (a average) Aggregate(_ context.Context, _ eval.Case, _ eval.Output, children []eval.Score) (eval.Score, error) {
	var sum, total big.Rat
	for _, child := range children {
		w := jsonval.Decimal(a.weight(child.Name, child.Weight))
		total.Add(&total, w)
		sum.Add(&sum, w.Mul(w, jsonval.Decimal(child.Value)))
	}
	mean, _ := sum.Quo(&sum, &total).Float64()
	return eval.Scored(mean, "the weighted mean of %d is %s", len(children), wording.Against(mean, 0.6, 0.8)), nil
}

// Code adapts a function of the children's scores to an [Aggregator]; datasets
// call this kind code_judge. The function must be deterministic.
type Code func(children []eval.Score) (eval.Score, error)

// Aggregate calls f.
func (f Code) Aggregate(_ context.Context, _ eval.Case, _ eval.Output, children []eval.Score) (eval.Score, error) {
	return f(children)
}

// Validate accepts any children.
func (Code) Validate(eval.Case, []eval.Evaluator) error { return nil }

// Needs returns 0, as Code calls no model.
func (Code) Needs() eval.Needs { return 0 }

// Bar gives agg its own pass mark, in place of the bands of [eval.Scored]: it
// passes when its value is at least threshold.
func Bar(threshold float64, agg Aggregator) Aggregator { return bar{agg, threshold} }

type bar struct {
	Aggregator
	threshold float64
}

func (b bar) Validate(c eval.Case, children []eval.Evaluator) error {
	return cmp.Or(validThreshold(b.threshold), b.Aggregator.Validate(c, children))
}

func (b bar) Aggregate(ctx context.Context, c eval.Case, out eval.Output, children []eval.Score) (eval.Score, error) {
	s, err := b.Aggregator.Aggregate(ctx, c, out, children)
	if s.Verdict == eval.Invalid {
		return s, err
	}
	return holdTo(b.threshold, s), err
}
