// Package plan loads a suite and compiles each case into a plan: how it is sent to
// the app, how it is graded, and whether it tests the app or the judge. It reports
// every mistake that can be found without calling a model.
package plan

import (
	"errors"
	"fmt"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/input/labels"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
)

// A Suite is loaded, checked and ready to run.
type Suite struct {
	*settings.Suite
	// IDs holds the ids of all the suite's cases, selected or not, and their former ids.
	IDs []string
	// Baseline and Comparison are nil if the suite has no baseline.
	Baseline   report.Baseline
	Comparison *report.Comparison
	OldAnswers *report.OldAnswers
	// Labels holds people's verdicts, by the id of the case.
	Labels map[string][]labels.Label
	// KeepStale keeps unused recordings from being pruned. It is set when the judge or the
	// grading mode is overridden, as the run may then skip calls that a usual one makes.
	KeepStale bool
	// Judgments is what the suite's variants share, or nil if it has none.
	Judgments *replay.Judgments

	Grader    *grade.Grader
	apps      map[*dataset.Target]apps.App
	goApp     apps.App // given in Go, in place of those
	simulator *drive.Simulator
	declines  []*phrase.Pattern
	swaps     []hashed
	examples  []labels.Label
	options   Options
	others    []*Suite
}

// Options are for a caller that only checks a suite's files.
type Options struct {
	// CodeToCome assumes that a Go test will supply any missing target, judge and evaluators.
	CodeToCome bool
	// TargetToCome accepts a suite in which no case has a target or an output.
	TargetToCome bool
}

// Load resolves the settings of the suite in root, and checks its plan. If the suite
// has variants, it returns the plan of the first.
func Load(run settings.Run, root string, code settings.Code, options Options) (*Suite, error) {
	resolved, err := settings.ForSuite(run, root, code)
	if err != nil {
		return nil, err
	}
	variants := resolved.Variants()
	if variants == nil {
		return load(resolved, options)
	}
	plans, judgments := make([]*Suite, len(variants)), new(replay.Judgments)
	for i, v := range variants {
		if plans[i], err = load(v, options); err != nil {
			return nil, err // the next would mostly repeat it
		}
		if plans[i].Judgments = judgments; !plans[i].HasApp() && !options.CodeToCome {
			return nil, fmt.Errorf("the variant %q has no app to run; give it a target, or the suite one", v.Variant.Name)
		}
	}
	plans[0].others = plans[1:]
	return plans[0], nil
}

// WithOthers returns s, and then the plans of the variants that are compared with it.
func (s *Suite) WithOthers() []*Suite { return append([]*Suite{s}, s.others...) }

func load(resolved *settings.Suite, options Options) (*Suite, error) {
	s := &Suite{Suite: resolved, KeepStale: resolved.Regraded, Grader: grade.New(resolved.Policy, resolved.Code.Evaluators), options: options}
	if err := strict.Join([]error{s.loadDeclines(), s.loadApps()}); err != nil {
		return nil, err
	}
	s.options.TargetToCome = options.TargetToCome && s.NeedsTarget()
	firstToNeed, errs := s.validate()
	errs = append(errs, s.loadJudge(firstToNeed[eval.NeedsJudge]), s.loadEmbedder(firstToNeed[eval.NeedsEmbeddings]), s.loadSimulator(), s.loadBaseline(), s.loadLabels(), s.describeShard())
	for _, c := range s.Cases {
		if s.IDs = append(s.IDs, c.ID); c.FormerID != "" {
			s.IDs = append(s.IDs, c.FormerID)
		}
	}
	if s.Policy.Mutate {
		s.listSwaps()
	}
	s.noteBalance()
	return s, strict.Join(errs)
}

// A Case is the plan of one case.
type Case struct {
	*dataset.Case
	Drive drive.Plan
	Grade grade.Plan
	// Timeout is how long a trial may run with no model call, or 0 for no limit.
	Timeout time.Duration
	// Mutate says whether damaged copies of its output are graded, if it passes.
	Mutate bool
	// Compared reports that it is in a variant other than the first.
	Compared bool
	// Labels are people's verdicts on the outputs that the case has had.
	Labels []labels.Label
}

// Compile returns the plan for c. Plans are not cached, as a suite can have very many cases.
func (s *Suite) Compile(c *dataset.Case) Case {
	p := Case{Case: c, Drive: drive.For(&c.Case, s.appFor(c), s.declines), Timeout: s.Policy.RequestTimeout, Mutate: s.Policy.Mutate, Compared: s.Variant.Compared()}
	p.Drive.Simulator = s.simulator
	p.Grade = s.Grader.For(&c.Case, c.File.Evaluators, p.Drive.Steps(&c.Case))
	if s.examples != nil {
		p.Grade.Labels = func() []eval.Example { return s.examplesFor(c) }
	}
	if c.Target != nil {
		p.Timeout += c.Target.Timeout // so that the target's own timeout fires first
	}
	if s.NoTimeout {
		p.Timeout = 0
	}
	p.Drive.ChecksTools = p.Drive.App != nil && p.Grade.Has("tool_calls")
	if testsJudge(c) {
		p.Grade, p.Mutate = p.Grade.JudgesOnly(), false
	} else {
		p.Labels = s.Labels[c.ID]
	}
	return p
}

// Close frees what a run has used. The suite's apps and models can be used again.
func (s *Suite) Close() {
	s.Grader.CloseIdle()
	for _, app := range s.apps {
		app.Close()
	}
	if s.goApp != nil {
		s.goApp.Close()
	}
	if s.simulator != nil {
		endpoint.CloseIdle(s.simulator.Client)
	}
}

func (s *Suite) loadDeclines() error {
	for _, pattern := range s.Policy.DeclinePatterns {
		p, err := phrase.Compile(pattern, true)
		if err != nil {
			return fmt.Errorf("decline_patterns: %w", err)
		}
		s.declines = append(s.declines, p)
	}
	return nil
}

func (s *Suite) loadBaseline() (err error) {
	if s.OldAnswers = new(report.OldAnswers); s.Variant.Compared() {
		return nil
	}
	if s.Baseline, err = report.ReadBaseline(s.Root, s.Name, s.OldAnswers); s.UpdateBaseline && errors.Is(err, strict.ErrConflict) {
		return nil // this run takes its place
	} else if s.Baseline == nil {
		return err
	}
	var ids []string
	for c := range s.casesOfApp() {
		if before := s.Baseline[c.FormerID]; before != nil && c.FormerID != "" {
			s.Baseline[c.ID] = before
			delete(s.Baseline, c.FormerID)
		}
		if masked := s.maskedID(c.ID); masked != "" && s.Policy.FailOnRegression != "" && !s.UpdateBaseline {
			return strict.Pos{File: report.BaselinePath(s.Name)}.Errorf(
				"the id %q is masked, so it cannot be matched with its case; write the baseline again with -update-baseline", masked)
		}
		ids = append(ids, c.ID)
	}
	s.Comparison = s.Baseline.Start(ids)
	return nil
}

// maskedID returns the redacted form of id if the baseline has the case only under
// that form, or else "".
func (s *Suite) maskedID(id string) string {
	if redact := s.Masks.Redact; redact != nil && s.Baseline[id] == nil && s.Baseline[redact(id)] != nil {
		return redact(id)
	}
	return ""
}

// noteBalance adds a note if the suite has so few negative cases that an app could
// pass without ever declining.
func (s *Suite) noteBalance() {
	var categorised, negative int
	for c := range s.casesOfApp() {
		if c.Category != "" {
			categorised++
		}
		if c.Category == eval.Negative {
			negative++
		}
	}
	if negative*5 < categorised {
		s.Note("only %d of %d categorised cases are negative; under a fifth says little about when the app declines", negative, categorised)
	}
}
