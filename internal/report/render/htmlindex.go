package render

import (
	"maps"
	"slices"
	"strings"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// A pageIndex is what the script needs to filter, order and queue cases without reading them.
// page/data.js describes its fields.
type pageIndex struct {
	Suites []indexSuite `json:"suites"`
	Grids  []indexGrid  `json:"grids"`
	Rows   []indexRow   `json:"rows"`

	numbers map[*report.Case]int // of the rows, from 1
}

type indexSuite struct {
	Title string `json:"title"`
	Name  string `json:"name"`
	Dir   string `json:"dir"`
}

type indexRow struct {
	Suite       int      `json:"suite"`
	ID          string   `json:"id"`
	Rank        int      `json:"rank"`
	Marks       []string `json:"marks"`
	Groups      []string `json:"groups"`
	Digests     []string `json:"digests"`
	Overrulable bool     `json:"overrulable,omitzero"`
	Sample      int      `json:"sample,omitzero"`
	Block       int      `json:"block"`
	Line        int      `json:"line"`
}

// The marks that the summary links to, beside outcomes and the names of its tables' rows.
const (
	notPassing     = "not passing"
	uncaughtMutant = "uncaught mutant"
	unrecorded     = "unrecorded"
	judgeDisagrees = "judge disagrees"
	knownFailure   = "known failure"
)

// add indexes a suite, and returns the rows of its cases.
func (x *pageIndex) add(s section) ([]indexRow, error) {
	sample, lists, first := map[*report.Case]int{}, s.listed(), len(x.Rows)
	for i, c := range s.SampleOrder() {
		if !s.Variant.Compared() && (c.Review == nil || c.Review.Blind == "") {
			sample[c] = i + 1
		}
	}
	for _, c := range s.Cases {
		digests, err := digestsOf(c)
		if err != nil {
			return nil, err
		}
		x.Rows = append(x.Rows, indexRow{
			Suite: len(x.Suites), ID: c.ID, Rank: s.rank(c), Marks: marks(c, lists[c.ID]), Groups: groupsOf(c),
			Digests: digests, Overrulable: c.Overrulable, Sample: sample[c],
		})
		x.numbers[c] = len(x.Rows)
	}
	x.Suites = append(x.Suites, indexSuite{s.title, s.Family(), s.Dir})
	return x.Rows[first:], nil
}

// rank orders cases by outcome, and puts first those whose outcome or else whose answer is new.
// The cases of a variant that is not gated come last, unless they fail the run.
func (s section) rank(c *report.Case) int {
	outcome := int(c.Outcome())
	if s.Variant.Exempt() && !s.Variant.Blocks(c.Outcome()) {
		outcome += int(policy.Pass)
	}
	news := 2
	if changed, _ := c.AnswerChanged(); flipped(c) {
		news = 0
	} else if changed {
		news = 1
	}
	return 3*outcome + news
}

func flipped(c *report.Case) bool {
	return c.Before != nil && (c.Before.Outcome == policy.Pass) != (c.Outcome() == policy.Pass)
}

// digestsOf identifies each distinct output of a case, the one that is shown first.
func digestsOf(c *report.Case) (digests []string, err error) {
	if c.Digest == "" {
		return nil, nil
	} else if c.Trials == nil {
		return []string{c.Digest}, nil
	}
	texts, err := c.Texts()
	for _, a := range texts.Answers {
		digests = append(digests, a.Digest)
	}
	return digests, err
}

// listed returns, by case id, the names of the summary's lists that each case is in.
func (s section) listed() map[string][]string {
	lists := map[string][]string{}
	maps.Copy(lists, s.facts().cases)
	if b := s.Baseline; b != nil {
		lists["broke"], lists["fixed"], lists["added"] = b.Broke, b.Fixed, b.Added
	}
	if s.Agreement != nil {
		lists[judgeDisagrees] = s.Agreement.Disagreements
	}
	names := map[string][]string{}
	for _, name := range text.SortedKeys(lists) {
		for _, id := range lists[name] {
			names[id] = append(names[id], name)
		}
	}
	return names
}

// marks returns the words that the page can filter a case by, starting with its outcome.
func marks(c *report.Case, lists []string) []string {
	all := append([]string{c.Outcome().String()}, lists...)
	add := func(mark string, has bool) {
		if has {
			all = append(all, mark)
		}
	}
	changed, _ := c.AnswerChanged()
	changed = changed && !slices.Contains(lists, "broke") && !slices.Contains(lists, "fixed")
	add("changed", changed && c.Outcome() == policy.Pass)
	add("changed, still failing", changed && c.Outcome() != policy.Pass)
	add("labelled", c.Label != "")
	add(knownFailure, c.KnownFailure != "")
	add(uncaughtMutant, slices.ContainsFunc(c.Mutants, uncaught))
	add(unrecorded, c.Record != "")
	return all
}

func groupsOf(c *report.Case) (list []string) {
	add := func(kind string, names ...string) {
		for _, name := range names {
			if name != "" {
				list = append(list, groupKey(kind, name))
			}
		}
	}
	add("segment", c.Segment)
	add("category", string(c.Category))
	add("tag", c.Tags...)
	return list
}

func groupKey(kind, name string) string { return kind + ": " + strings.ToLower(name) }
