package runner

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/phrase"
	"example.com/assay/internal/report"
	"example.com/assay/internal/secret"
	"example.com/assay/internal/target"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Suite is loaded, checked and ready to run.
type Suite struct {
	cfg        Config
	mode       fixture.Mode
	policy     policy.Policy
	cases      []*dataset.Case // until it runs
	ids        []string
	notes      []string
	baseline   report.Baseline // nil if there is none
	comparison *report.Comparison
	shard      *report.Shard // nil for the whole suite

	seats             []seat // none if the suite has no use for a judge
	donors            []donor
	embeddings        llm.Config
	embedder          llm.Embedder
	targets           map[*target.Spec]target.Target
	secrets           *secret.Set
	redact, normalize func(string) string
	dimensions        map[eval.Category]eval.Evaluator
	declines          []*phrase.Pattern
	// keepStale is set when this run may not ask for all that a usual one does.
	keepStale bool
}

// Load reads a suite's files and settings, and reports every mistake that can
// be found without calling a model.
func Load(cfg Config) (*Suite, error) {
	s := &Suite{cfg: cfg, secrets: secret.FromEnv(os.Environ())}
	var modeErr, shardErr, policyErr error
	s.shard, shardErr = Shard(cfg.Shard)
	s.mode, modeErr = Mode(cfg.Mode)
	set, casesErr := loadCases(cfg)
	s.policy, policyErr = dataset.LoadPolicy(cfg.Root, set.Policy, cfg.Policy)
	if err := doc.Join([]error{checkEnv(os.Environ()), modeErr, shardErr, policyErr, s.overridePassRate(), s.overrideBudget(), s.overrideSwitches(), casesErr}); err != nil {
		return nil, err
	}
	s.cases, s.notes = set.Cases, append(s.notes, set.Notes...)
	s.cfg.Name = cmp.Or(cfg.Name, set.Name, NameOf(cfg.Dataset))
	s.redact, s.normalize = rewriter(set.Redact, secret.Mask, cfg.Redact), rewriter(set.Normalize, "[volatile]", cfg.Normalize)
	s.dimensions = dimensionJudges(s.policy)
	for _, pattern := range s.policy.DeclinePatterns {
		p, err := phrase.Compile(pattern, true)
		if err != nil {
			return nil, fmt.Errorf("decline_patterns: %w", err)
		}
		s.declines = append(s.declines, p)
	}
	if err := doc.Join([]error{s.overrideGrading(), s.loadTargets()}); err != nil {
		return nil, err
	}
	s.cfg.Unaimed = s.cfg.Unaimed && s.NeedsTarget()
	needers, errs := s.validate()
	errs = append(errs, s.loadJudge(set.Judge, needers[eval.NeedsJudge]), s.loadEmbedder(set.Embeddings, needers[eval.NeedsEmbeddings]))
	errs = append(errs, s.loadBaseline())
	errs = append(errs, s.describeShard(set.Files))
	for _, c := range s.cases {
		s.ids = append(s.ids, c.ID)
	}
	if s.policy.Mutate {
		s.donors = donorsAmong(s.cases)
	}
	s.noteBalance()
	return s, doc.Join(errs)
}

func (s *Suite) loadBaseline() (err error) {
	if s.baseline, err = report.ReadBaseline(s.cfg.Root, s.cfg.Name); s.baseline == nil {
		return err
	}
	var ids []string
	for _, c := range s.cases {
		if c.Label == "" {
			ids = append(ids, c.ID)
		}
		if masked := s.maskedID(c.ID); masked != "" && s.policy.FailOnRegression != "" && !s.cfg.UpdateBaseline {
			return doc.Pos{File: report.BaselinePath(s.cfg.Name)}.Errorf(
				"the id %q is masked, so it cannot be matched with its case; write the baseline again with -update-baseline", masked)
		}
	}
	s.comparison = s.baseline.Start(ids)
	return nil
}

// maskedID returns the redacted id under which the baseline holds a case, if it does.
func (s *Suite) maskedID(id string) string {
	if s.redact != nil && s.baseline[id] == nil && s.baseline[s.redact(id)] != nil {
		return s.redact(id)
	}
	return ""
}

// NameOf returns the name that a suite takes from the path of its dataset.
func NameOf(dataset string) string {
	return strings.TrimSuffix(filepath.Base(dataset), filepath.Ext(dataset))
}

// Name returns the suite's name.
func (s *Suite) Name() string { return s.cfg.Name }

// NeedsTarget reports whether no case has an app to answer it, or an output of its own.
func (s *Suite) NeedsTarget() bool {
	return !slices.ContainsFunc(s.cases, func(c *dataset.Case) bool { return s.target(c) != nil || c.Ready() })
}

// Cases yields the suite's cases.
func (s *Suite) Cases() iter.Seq[*eval.Case] {
	return func(yield func(*eval.Case) bool) {
		for _, c := range s.cases {
			if !yield(&c.Case) {
				return
			}
		}
	}
}

// rewriter returns a function that replaces the matches of patterns and then
// applies own, or nil if there is nothing to do.
func rewriter(patterns []*regexp.Regexp, replacement string, own func(string) string) func(string) string {
	if len(patterns) == 0 {
		return own
	}
	return func(s string) string {
		for _, re := range patterns {
			s = re.ReplaceAllLiteralString(s, replacement)
		}
		if own != nil {
			s = own(s)
		}
		return s
	}
}

// loadCases joins the dataset's cases and those given in Go, which replace any
// in the dataset that have their ids.
func loadCases(cfg Config) (set *dataset.Set, err error) {
	set = new(dataset.Set)
	if cfg.Dataset != "" {
		if set, err = dataset.Load(cfg.Root, cfg.Dataset, cfg.Options); err != nil {
			return new(dataset.Set), err
		}
	}
	inFile := map[string]int{}
	if len(cfg.Cases) > 0 {
		for i, c := range set.Cases {
			inFile[c.ID] = i
		}
	}
	for i, c := range cfg.Cases {
		given := &dataset.Case{Case: c, Pos: doc.Pos{File: fmt.Sprintf("Suite.Cases[%d]", i)}}
		if at, ok := inFile[c.ID]; ok && c.ID != "" {
			given.Shared, given.Target, given.SharedTrials = set.Cases[at].Shared, set.Cases[at].Target, set.Cases[at].SharedTrials
			set.Cases[at] = given
			delete(inFile, c.ID)
		} else {
			set.Cases = append(set.Cases, given)
		}
	}
	if len(set.Cases) == 0 {
		return set, errors.New("the suite has no cases; set Dataset or Cases")
	}
	for i, c := range set.Cases {
		c.Index = i
	}
	return set, dataset.AssignIDs(set.Cases)
}

// noteBalance warns of a suite that an app could pass by never declining.
func (s *Suite) noteBalance() {
	var categorised, negative int
	for _, c := range s.cases {
		if c.Category != "" && c.Label == "" {
			categorised++
			if c.Category == eval.Negative {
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
