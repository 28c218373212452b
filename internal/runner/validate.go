package runner

import (
	"errors"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/text"
)

// validate checks every case, and returns the first that needs each model.
func (s *Suite) validate() (needers map[eval.Needs]*dataset.Case, errs []error) {
	needers = map[eval.Needs]*dataset.Case{}
	names := make(map[string]*dataset.Case, len(s.cases))
	for _, c := range s.cases {
		name := text.Fold(text.Portable(c.ID))
		if first := names[name]; first == nil {
			names[name] = c
		} else if first.ID == c.ID {
			errs = append(errs, c.Pos.Errorf("the id %q is also used at %s; rename one", c.ID, first.Pos))
		} else {
			errs = append(errs, c.Pos.Errorf("the ids %q and %q (%s) would share a subtest or a file; rename one", c.ID, first.ID, first.Pos))
		}
		needs, problems := s.validateCase(c)
		for _, err := range problems {
			if placed, ok := errors.AsType[*doc.Error](err); ok {
				errs = append(errs, placed)
			} else {
				errs = append(errs, c.Pos.Errorf("case %q: %w", c.ID, err))
			}
		}
		for _, model := range []eval.Needs{eval.NeedsJudge, eval.NeedsEmbeddings} {
			if needs&model != 0 && needers[model] == nil {
				needers[model] = c
			}
		}
	}
	return needers, errs
}

func (s *Suite) validateCase(c *dataset.Case) (needs eval.Needs, errs []error) {
	add := func(err error) {
		if err != nil {
			errs = append(errs, err)
		}
	}
	// A file's values have been through this; those given in Go have not.
	add(c.Category.UnmarshalText([]byte(c.Category)))
	add(c.Rubric.ExpectedConfidence.UnmarshalText([]byte(c.Rubric.ExpectedConfidence)))
	add(validateScenario(c))
	add(validateLabel(c))
	add(s.settleTrials(c))
	add(s.validateTurns(c))
	evaluators := s.evaluators(c, nil)
	if len(s.cfg.Evaluators)+len(s.cfg.Types) > 0 { // no evaluator of ours reads an output before it grades
		whole, err := c.Whole()
		if err != nil {
			return 0, []error{err}
		}
		c = whole
	}
	for _, e := range evaluators {
		needs |= e.Needs
		add(e.Check(c.Case))
	}
	switch {
	case s.cfg.Partial || s.gates(c, evaluators):
	case c.Label != "":
		add(errors.New("it has a label, and no judge grades it; add a category or a judged evaluator"))
	default:
		add(fmt.Errorf("nothing gates it, so it could never fail; add a category, a rubric or an evaluator whose severity is not %s", eval.Report))
	}
	return needs, errs
}

// gates reports whether any of c's evaluators can fail it for the quality of its answer.
func (s *Suite) gates(c *dataset.Case, evaluators []eval.Evaluator) bool {
	if asksAgentJudge(c) {
		// In the hybrid mode it can only overturn rules, so there must be some.
		if evaluators = evaluators[:len(evaluators)-1]; c.Grading.Mode != eval.Hybrid || c.Label != "" {
			return true
		}
	}
	if _, rated := s.dimensions[c.Category]; rated {
		gating := func(name string) bool { return slices.Contains(s.policy.GatingDimensions, name) }
		if evaluators = evaluators[:len(evaluators)-1]; slices.ContainsFunc(s.policy.RequiredDimensions[c.Category], gating) {
			return true
		}
	}
	return slices.ContainsFunc(evaluators, func(e eval.Evaluator) bool { return e.Severity != eval.Report })
}
