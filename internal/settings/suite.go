package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/report"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// Code holds the settings given in Go. It must have the same fields as
// evaltest.Suite, which documents them and is converted to it.
type Code struct {
	Name       string
	Dataset    string
	Cases      []eval.Case
	Workbook   func(data []byte) ([]sheet.Sheet, error)
	Target     func(context.Context, eval.Case) (eval.Output, error)
	Session    func(context.Context, eval.Case) (eval.Session, error)
	Variants   []eval.Variant
	Evaluators []eval.Evaluator
	Types      map[string]dataset.Type
	Judge      llm.Config
	Panel      []llm.Config
	Samples    int
	Trials     eval.Trials
	Embeddings llm.Config
	Simulator  llm.Config
	Policy     policy.Policy
	Redact     func(string) string
	Normalize  func(string) string
	Record     []string
}

// HasApp reports whether the app is given in Go.
func (c Code) HasApp() bool { return c.Target != nil || c.Session != nil }

// A Suite is all the settings of one suite, and its cases.
type Suite struct {
	Run
	Name string
	// Root is the folder that holds golden/ and policy.yaml.
	Root string
	// Code is for the values that no file or variable can give, such as a Go target.
	Code Code

	Cases []*dataset.Case
	// Files are the paths of the files that the cases were read from.
	Files []string

	Policy     policy.Policy
	Judge      Judge
	Embeddings Model
	Simulator  Model
	Masks      mask.Rules
	// Record lists the traffic that is recorded beside model calls.
	Record []string

	// Variant is nil unless these are the settings of one; see [Suite.Variants].
	Variant  *report.Variant
	variants []variant
	gatesAll bool

	// Regraded reports that a flag or a variable changed a scenario's mode.
	Regraded bool
	// Notes are caveats to show with the verdict.
	Notes []string
}

// ForSuite reads a suite's files, and overrides their settings with code and then run.
func ForSuite(run Run, root string, code Code) (*Suite, error) {
	s := &Suite{Run: run, Root: root, Code: code}
	set, casesErr := loadCases(root, code)
	if err := strict.Join([]error{run.err, s.resolvePolicy(set), casesErr}); err != nil {
		return nil, err
	}
	s.Name = cmp.Or(code.Name, set.Name, NameOf(code.Dataset))
	s.Cases, s.Files, s.Notes = set.Cases, set.Files, append(s.Notes, set.Notes...)
	s.Judge = resolveJudge(run.judge, code, set)
	s.Embeddings = resolveModel(code.Embeddings, "Suite.Embeddings", set.Embeddings, set.Where("embeddings"))
	s.Simulator = resolveModel(code.Simulator, "Suite.Simulator", set.Simulator, set.Where("simulator"))
	s.Masks = masksOf(set, code)
	if err := dataset.CheckRecord(code.Record); err != nil {
		return nil, fmt.Errorf("Suite.Record: %w", err)
	}
	s.Record = slices.Concat(set.Record, code.Record)
	return s, errors.Join(s.resolveGrading(), s.resolveVariants(set))
}

func masksOf(set *dataset.Set, code Code) mask.Rules {
	return mask.Rules{
		Secrets:   mask.FromEnv(os.Environ()),
		Redact:    rewriter(set.Redact, mask.Marker, code.Redact),
		Normalize: rewriter(set.Normalize, "[volatile]", code.Normalize),
		OwnMasks:  code.Redact != nil,
	}
}

// ForSetup returns the settings for calls outside any suite, which only the policy file and run can give.
func ForSetup(run Run, root string) (*Suite, error) {
	s := &Suite{Run: run, Root: root, Masks: masksOf(new(dataset.Set), Code{})}
	return s, cmp.Or(run.err, s.resolvePolicy(new(dataset.Set)))
}

// DatasetName returns the name by which recordings know their dataset. It is the same on every machine.
func (s *Suite) DatasetName() string {
	path := disk.PathFrom(s.Root, s.Code.Dataset)
	switch {
	case path == "":
		return "Suite.Cases"
	case filepath.IsAbs(path):
		return filepath.Base(path)
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// NameOf returns the name that a suite takes from the path of its dataset.
func NameOf(dataset string) string {
	return strings.TrimSuffix(filepath.Base(dataset), filepath.Ext(dataset))
}

// Note adds a note, unless it is already there.
func (s *Suite) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}

// TrialsOf returns how often c runs. A case's own setting wins over the suite's.
func (s *Suite) TrialsOf(c *dataset.Case) eval.Trials {
	// Only the count is inherited. An unset quorum means all, so inheriting one could
	// only weaken it.
	t := cmp.Or(c.Trials, s.Code.Trials, c.File.Trials)
	t.Count = cmp.Or(t.Count, s.Code.Trials.Count, c.File.Trials.Count)
	return t
}

// loadCases joins the dataset's cases and those given in Go, which replace any
// in the dataset that have their ids.
func loadCases(root string, code Code) (set *dataset.Set, err error) {
	set = new(dataset.Set)
	attachments := dataset.NewAttachments(root)
	if code.Dataset != "" {
		if set, err = dataset.Load(root, code.Dataset, dataset.Options{Types: code.Types, Workbook: code.Workbook, Attachments: attachments}); err != nil {
			return new(dataset.Set), err
		}
	}
	inFile := map[string]int{}
	if len(code.Cases) > 0 {
		for i, c := range set.Cases {
			inFile[c.ID] = i
		}
	}
	noHeader := new(dataset.FileKeys)
	for i, c := range code.Cases {
		given := &dataset.Case{Case: c, Pos: strict.Pos{File: fmt.Sprintf("Suite.Cases[%d]", i)}, File: noHeader}
		if at, ok := inFile[c.ID]; ok && c.ID != "" {
			given.File, given.Target = set.Cases[at].File, set.Cases[at].Target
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
	if err := attachments.Resolve(set.Cases); err != nil {
		return set, err
	}
	return set, dataset.AssignIDs(set.Cases, masksOf(set, code).ForCase().Plain)
}

// resolveGrading applies the -evaluator flag or ASSAY_EVALUATOR to every scenario.
func (s *Suite) resolveGrading() error {
	var mode eval.Mode
	if err := mode.UnmarshalText([]byte(s.evaluator)); err != nil {
		return fmt.Errorf("-evaluator or ASSAY_EVALUATOR: %w", err)
	}
	for _, c := range s.Cases {
		if mode != "" && c.IsScenario() && mode != cmp.Or(c.Grading.Mode, eval.Rule) {
			c.Grading.Mode, s.Regraded = mode, true
			s.Note("every scenario is graded in the %s mode, whatever its dataset says", mode)
		}
	}
	return nil
}

// rewriter returns a function that replaces the matches of patterns and then
// applies own, or nil if there is nothing to do.
func rewriter(patterns []string, replacement string, own func(string) string) func(string) string {
	if len(patterns) == 0 {
		return own
	}
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = regexp.MustCompile(pattern) // the loader has checked it
	}
	replace := mask.Replacer(compiled, replacement)
	if own == nil {
		return replace
	}
	return func(s string) string { return own(replace(s)) }
}
