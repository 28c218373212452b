package runner

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/report"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Suite is loaded, checked and ready to run.
type Suite struct {
	cfg    Config
	mode   fixture.Mode
	policy policy.Policy
	cases  []dataset.Case
	notes  []string

	judge      model
	dimensions map[eval.Category]eval.Evaluator
	declines   []*regexp.Regexp
	// keepStale is set when this run may not ask for all that a usual one does.
	keepStale bool
}

// A model is a client and the configuration that keys its recordings.
type model struct {
	cfg    llm.Config
	client llm.Model // nil if the suite has no use for one
}

// Load reads a suite's files and settings, and reports every mistake that can
// be found without calling a model.
func Load(cfg Config) (*Suite, error) {
	s := &Suite{cfg: cfg}
	var modeErr, policyErr error
	s.mode, modeErr = Mode(cfg.Update)
	s.policy, policyErr = dataset.LoadPolicy(cfg.Root, cfg.Policy)
	set, casesErr := loadCases(cfg)
	if err := doc.Join([]error{modeErr, policyErr, s.overridePassRate(), casesErr}); err != nil {
		return nil, err
	}
	s.cases = set.Cases
	s.dimensions = dimensionJudges(s.policy)
	for _, pattern := range s.policy.DeclinePatterns {
		s.declines = append(s.declines, regexp.MustCompile("(?i)"+pattern)) // the policy is valid
	}
	if err := s.overrideGrading(); err != nil {
		return nil, err
	}
	needer, errs := s.validate()
	if needer != nil {
		errs = append(errs, s.loadJudge(set.Judge, needer))
	}
	s.noteBalance()
	return s, doc.Join(errs)
}

// Unloaded returns the result of a suite that could not run.
func Unloaded(name string, err error) *report.Suite {
	s := &report.Suite{Name: name, Policy: policy.Default()}
	s.Problem("%v", err)
	return s
}

// loadCases joins the dataset's cases and those given in Go, which replace any
// in the dataset that have their ids.
func loadCases(cfg Config) (set *dataset.Set, err error) {
	set = new(dataset.Set)
	if cfg.Dataset != "" {
		if set, err = dataset.Load(cfg.Root, cfg.Dataset, cfg.Types); err != nil {
			return nil, err
		}
	}
	inFile := map[string]int{}
	if len(cfg.Cases) > 0 {
		for i, c := range set.Cases {
			inFile[c.ID] = i
		}
	}
	for i, c := range cfg.Cases {
		given := dataset.Case{Case: c, Pos: doc.Pos{File: fmt.Sprintf("Suite.Cases[%d]", i)}}
		if at, ok := inFile[c.ID]; ok {
			given.Shared = set.Cases[at].Shared
			set.Cases[at] = given
			delete(inFile, c.ID)
		} else {
			set.Cases = append(set.Cases, given)
		}
	}
	if len(set.Cases) == 0 {
		return nil, errors.New("the suite has no cases; set Dataset or Cases")
	}
	return set, nil
}

// loadJudge settles on the judge that needer, among other cases, calls for.
func (s *Suite) loadJudge(header dataset.Setting[llm.Config], needer *dataset.Case) error {
	cfg, pos := s.cfg.Judge, doc.Pos{File: "Suite.Judge"}
	given := cfg.Model != "" || cfg.Client != nil
	if !given && header.Value != nil {
		cfg, pos = *header.Value, header.Pos
	}
	cfg, overridden := s.overrideJudge(cfg)
	if overridden {
		pos = doc.Pos{File: "ASSAY_JUDGE"}
	} else if !given && header.Value == nil {
		return needer.Pos.Errorf("case %q needs a judge, and none is named; "+
			`add judge: {model: "openai:gpt-5-mini"} to the dataset's header, or set Suite.Judge or ASSAY_JUDGE`, needer.ID)
	}
	if cfg.Model == judgefake.OfflineModel && cfg.Client == nil {
		cfg.Client = judgefake.Offline()
	}
	if provider(cfg.Model) == provider(judgefake.OfflineModel) {
		s.note("the judge is a stand-in, not a language model")
	}
	client, err := llm.New(cfg)
	if err != nil {
		return pos.Errorf("judge: %w", err)
	}
	s.judge = model{cfg, client}
	return nil
}

// noteBalance warns of a suite that an app could pass by never declining.
func (s *Suite) noteBalance() {
	var categorised, negative int
	for i := range s.cases {
		if category := s.cases[i].Category; category != "" {
			categorised++
			if category == eval.Negative {
				negative++
			}
		}
	}
	if negative*5 < categorised {
		s.note("only %d of %d categorised cases are negative; under a fifth says little about when the app declines", negative, categorised)
	}
}

func (s *Suite) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}
