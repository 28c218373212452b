package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// An Evaluator grades an output. It needs only a Name and a Run.
type Evaluator struct {
	// Name identifies the evaluator in reports. It defaults to Type.
	Name string
	// Type is the kind of evaluator, as a dataset spells it.
	Type string

	// Run grades out. An error means that nothing was measured, and makes the
	// score [Invalid]. Run is called from several goroutines at once.
	Run func(ctx context.Context, c Case, out Output) (Score, error)
	// Validate, if set, returns an error if the evaluator cannot grade c, for example
	// because of a bad option. It is called for every case before any of them runs.
	Validate func(c Case) error

	// Needs lists the models that Run calls. An evaluator that needs a model is called
	// judged: it runs after the deterministic checks, and its failure is a miss, which
	// only lowers the pass rate.
	Needs Needs
	// Severity, if set, overrides how this evaluator's failure affects the run.
	Severity Severity

	// Weight is this evaluator's weight in a composite's average. Nil means 1.
	Weight *float64
	// Required makes the enclosing composite fail unless this evaluator passes.
	Required bool
	// Children are the evaluators that a composite's Run calls. A composite sets
	// [Score.Judged] itself; it is not derived from Needs.
	Children []Evaluator
}

// Needs is a set of the models that a suite provides.
type Needs uint8

// The models that an evaluator can need.
const (
	NeedsJudge Needs = 1 << iota
	NeedsEmbeddings
)

// Named returns a copy of e with the given name.
func (e Evaluator) Named(name string) Evaluator {
	e.Name = name
	return e
}

// WithSeverity returns a copy of e with the given severity.
func (e Evaluator) WithSeverity(s Severity) Evaluator {
	e.Severity = s
	return e
}

// WithWeight returns a copy of e with the given weight.
func (e Evaluator) WithWeight(w float64) Evaluator {
	e.Weight = &w
	return e
}

// Require returns a copy of e with Required set.
func (e Evaluator) Require() Evaluator {
	e.Required = true
	return e
}

// String returns the name under which e is reported.
func (e Evaluator) String() string { return cmp.Or(e.Name, e.Type, "evaluator") }

// Check returns an error if e or one of its children cannot grade c, because a
// field is invalid or Validate fails.
func (e Evaluator) Check(c Case) error {
	var err error
	switch {
	case e.Run == nil:
		err = errors.New("it has no Run function")
	case !slices.Contains([]Severity{"", Critical, Miss, Report}, e.Severity):
		err = fmt.Errorf("the severity %q is not eval.Critical, eval.Miss or eval.Report", e.Severity)
	case e.Weight != nil && (*e.Weight < 0 || math.IsNaN(*e.Weight) || math.IsInf(*e.Weight, 0)):
		err = fmt.Errorf("the weight is %v; want 0 or more", *e.Weight)
	case e.Required && e.Severity == Report:
		err = errors.New("it is required, and its severity says that it never gates; choose one")
	case e.Validate != nil:
		err = e.Validate(c)
	}
	for _, child := range e.Children {
		if err == nil {
			err = child.Check(c)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", e, err)
	}
	return nil
}

// Evaluate calls Run, and copies e's name, type, weight, severity and Required to
// the score. An error, a panic, a missing verdict and a value outside 0 to 1 all
// give an [Invalid] score that says why.
func (e Evaluator) Evaluate(ctx context.Context, c Case, out Output) (s Score) {
	defer func() {
		if p := recover(); p != nil {
			s = Score{Reasoning: fmt.Sprintf("panic: %v", p)}
		}
		s.Name, s.Type, s.Weight, s.Required = e.String(), e.Type, e.Weight, e.Required
		s.Severity = cmp.Or(e.Severity, s.Severity)
		s.Judged = s.Judged || e.Needs != 0 && e.Children == nil
	}()
	s, err := e.Run(ctx, c, out)
	switch {
	case err != nil:
		return Score{Reasoning: err.Error(), Children: s.Children}
	case !inRange(s.Value):
		return Score{Reasoning: fmt.Sprintf("the score %v is not between 0 and 1", s.Value)}
	case s.Verdict != Pass && s.Verdict != Borderline && s.Verdict != Fail:
		return Score{Reasoning: "no verdict: return eval.Passed, eval.Failed or eval.Scored"}
	}
	return s
}
