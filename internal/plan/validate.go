package plan

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/parallel"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/dataset"
)

// maxRepeats limits trials and samples, so that a typo cannot run up a large bill.
const maxRepeats = 1000

// validate checks every case, and returns the first that needs each model.
func (s *Suite) validate() (firstToNeed map[eval.Needs]*dataset.Case, errs []error) {
	type finding struct {
		name     string
		needs    eval.Needs
		problems []error
	}
	found, least := make([]finding, len(s.Cases)), 256
	if s.hasOwnEvaluators() {
		least = len(s.Cases) // their Validate need not be safe for concurrent use
	}
	parallel.Split(len(s.Cases), least, func(from, to int) []error {
		for i := from; i < to; i++ {
			found[i].name = naming.FileKey(s.Cases[i].ID)
			found[i].needs, found[i].problems = s.validateCase(s.Cases[i])
		}
		return nil
	})

	firstToNeed = map[eval.Needs]*dataset.Case{}
	names := make(map[string]*dataset.Case, len(s.Cases))
	for i, c := range s.Cases {
		if first := names[found[i].name]; first == nil {
			names[found[i].name] = c
		} else if first.ID == c.ID {
			errs = append(errs, c.Pos.Errorf("the id %q is also used at %s; rename one", c.ID, first.Pos))
		} else {
			errs = append(errs, c.Pos.Errorf("the ids %q and %q (%s) would share a subtest or a file; rename one", c.ID, first.ID, first.Pos))
		}
		for _, err := range found[i].problems {
			if placed, ok := errors.AsType[*strict.Error](err); ok {
				errs = append(errs, placed)
			} else {
				errs = append(errs, c.Pos.Errorf("case %q: %w", c.ID, err))
			}
		}
		for _, model := range []eval.Needs{eval.NeedsJudge, eval.NeedsEmbeddings} {
			if found[i].needs&model != 0 && firstToNeed[model] == nil {
				firstToNeed[model] = c
			}
		}
	}
	return firstToNeed, errs
}

// hasOwnEvaluators reports whether the user's Go code may have made an evaluator.
func (s *Suite) hasOwnEvaluators() bool {
	return len(s.Code.Evaluators)+len(s.Code.Types)+len(s.Code.Cases) > 0
}

// validateCase fills in c's defaults, and checks its plan.
func (s *Suite) validateCase(c *dataset.Case) (_ eval.Needs, errs []error) {
	add := func(err error) {
		if err != nil {
			errs = append(errs, err)
		}
	}
	// Values from a file are already validated, but those given in Go are not.
	add(c.Category.UnmarshalText([]byte(c.Category)))
	add(c.Rubric.ExpectedConfidence.UnmarshalText([]byte(c.Rubric.ExpectedConfidence)))
	add(validateScenario(c))
	add(validateLabel(c))
	add(resolveKnownFailure(c))
	add(s.resolveTrials(c))

	p := s.Compile(c)
	if c.Input == "" && p.Drive.OneShot() {
		c.Input = c.Goal
	}
	appToCome := s.options.CodeToCome || s.options.TargetToCome
	if c.OtherTarget != nil && p.Drive.App == nil && !appToCome && !testsJudge(c) {
		add(fmt.Errorf("it has a ready answer, which would be graded in place of the target at %s; "+
			"if it is the reference, map its column to expected; to grade it, draw on its file from a header with target: none", c.OtherTarget))
	}
	add(p.Drive.Check(&c.Case, appToCome))
	add(checkUnseen(&p))

	if s.hasOwnEvaluators() { // no built-in Validate reads the output
		var err error
		if c, err = c.Whole(); err != nil {
			return 0, []error{err}
		}
	}
	errs = append(errs, p.Grade.Check(&c.Case, p.Drive.Steps(&c.Case))...)
	switch {
	case s.options.CodeToCome || p.Grade.Gates():
	case testsJudge(c):
		add(errors.New("it has a label, and no judge grades it; add a category or a judged evaluator"))
	default:
		add(fmt.Errorf("nothing gates it, so it could never fail; add a category, a rubric or an evaluator whose severity is not %s", eval.Report))
	}
	return p.Grade.Needs(), errs
}

func validateScenario(c *dataset.Case) error {
	switch mode := c.Grading.Mode; {
	case c.Grading.MaxMessages < 0:
		return errors.New("max_messages is negative; want 1 or more")
	case mode != "" && mode != eval.Rule && !c.IsScenario():
		return fmt.Errorf("the %s mode needs a goal or criteria to grade against; add them", mode)
	}
	return c.Grading.Mode.UnmarshalText([]byte(c.Grading.Mode))
}

// resolveTrials sets c.Trials to its final value, and validates it.
func (s *Suite) resolveTrials(c *dataset.Case) error {
	own := c.Trials
	if !testsJudge(c) {
		c.Trials = s.TrialsOf(c)
	}
	c.Trials.Count = cmp.Or(len(c.Outputs), c.Trials.Count, 1)
	switch t := c.Trials; {
	case c.Outputs != nil && c.Output != nil:
		return errors.New("it has outputs, and an output beside them; keep one")
	case own.Count != 0 && own.Count != t.Count:
		return fmt.Errorf("it has %d outputs for %d trials; make them agree, or leave out the count", t.Count, own.Count)
	case t.Count < 1 || t.Count > maxRepeats:
		return fmt.Errorf("it has %d trials; want 1 to %d", t.Count, maxRepeats)
	case t.Pass < eval.All || t.Pass.Of(t.Count) > t.Count:
		return fmt.Errorf("%d of its %s must pass, so it never could; lower pass, or raise count", t.Pass, wording.Count(t.Count, "trial"))
	}
	return nil
}
