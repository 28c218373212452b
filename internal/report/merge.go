package report

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
)

// A Shard says which share of a suite a run was.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
	// Cases is the number of cases in the whole suite.
	Cases int `json:"suite_cases"`
	// Digest is a hash of the dataset, the baseline, the labels and the filter.
	Digest string `json:"digest"`
	// Commit and CICommit identify the code according to git and to CI. Each is empty if unknown.
	Commit   string `json:"commit,omitzero"`
	CICommit string `json:"ci_commit,omitzero"`
}

const maxShards = 100_000

func (s Shard) String() string { return fmt.Sprintf("shard %d of %d", s.Index, s.Count) }

// Valid reports whether the shard's index and count are in range.
func (s Shard) Valid() bool { return s.Index >= 1 && s.Index <= s.Count && s.Count <= maxShards }

// A part is one suite from one report file.
type part struct {
	*Suite
	path string
}

// shard returns the part's shard. An unsharded run counts as shard 1 of 1.
func (p part) shard() Shard { return *cmp.Or(p.Shard, &Shard{Index: 1, Count: 1, Cases: len(p.Cases)}) }

// Join returns one report with all the suites of several, which were read from
// paths. Unlike [Merge], it does not combine shards.
func Join(reports []*Report, paths []string) *Report {
	if len(reports) == 1 {
		return reports[0]
	}
	var suites []*Suite
	for i, r := range reports {
		if suites = append(suites, r.Suites...); len(r.Suites) == 0 {
			suites = append(suites, Unloaded(paths[i], errors.New(r.Reason)))
		}
	}
	return assemble(suites)
}

// Merge combines the reports of shards, read from paths, into the report that a single run
// would have given. A shard that is missing, repeated or inconsistent fails it.
func Merge(reports []*Report, paths []string) *Report {
	var (
		groups     [][]part
		unfinished []string
	)
	for i, r := range reports {
		if len(r.Suites) == 0 {
			unfinished = append(unfinished, paths[i]+" is unfinished: "+r.Reason)
		}
		for _, s := range r.Suites {
			at := slices.IndexFunc(groups, func(g []part) bool { return g[0].Name == s.Name && g[0].Dir == s.Dir })
			if at < 0 {
				at = placeFor(groups, s)
				groups = slices.Insert(groups, at, nil)
			}
			groups[at] = append(groups[at], part{s, paths[i]})
		}
	}
	var suites []*Suite
	for _, parts := range groups {
		suites = append(suites, merge(parts, unfinished))
	}
	if len(suites) == 0 {
		return New([]*Suite{Unloaded("no_suite", errors.New(strings.Join(unfinished, "\n")))})
	}
	if selected := slices.DeleteFunc(slices.Clone(suites), (*Suite).Unselected); len(selected) > 0 {
		suites = selected
	}
	for i, s := range markUngated(suites) {
		if s.Ungated {
			suites[i] = s.WithProblem(fmt.Sprintf("the first variant of %s is missing, and that one is gated; give its reports too", wording.Quote(s.Family())))
		}
	}
	return New(suites)
}

// placeFor returns where a new suite goes among groups: before any later variant of it, or else at the end.
func placeFor(groups [][]part, s *Suite) int {
	for i, g := range groups {
		if g[0].Family() == s.Family() && g[0].Dir == s.Dir && g[0].Variant.place() > s.Variant.place() {
			return i
		}
	}
	return len(groups)
}

func merge(parts []part, problems []string) *Suite {
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.shard().Index, b.shard().Index) })
	first := parts[max(0, slices.IndexFunc(parts, func(p part) bool { return p.Shard != nil }))]
	s := &Suite{
		Name: first.Name, Variant: first.Variant, Dir: first.Dir, Root: first.Root, Mode: first.Mode, Judge: first.Judge, Policy: first.Policy,
		Accepted: first.Accepted, HasApp: first.HasApp, Problems: slices.Clone(problems),
	}
	if first.Baseline != nil {
		s.Baseline = &Comparison{Removed: first.Baseline.Removed}
	}
	s.Problems = append(s.Problems, otherCommit(parts)...)
	seen := map[int]string{}
	for _, p := range parts {
		for _, problem := range p.Problems {
			s.Problems = append(s.Problems, p.path+": "+problem)
		}
		shard := p.shard()
		if differs := difference(p, first); differs != "" {
			if len(p.Problems) == 0 {
				s.Problems = append(s.Problems, fmt.Sprintf("%s and %s differ in their %s; run every shard from one commit, in one way", first.path, p.path, differs))
			}
			continue
		}
		if other, again := seen[shard.Index]; again {
			s.Problems = append(s.Problems, fmt.Sprintf("%s is repeated, in %s and %s; give each once", shard, other, p.path))
			continue
		}
		seen[shard.Index] = p.path
		s.Cases, s.Filtered, s.Record = append(s.Cases, p.Cases...), s.Filtered || p.Filtered, cmp.Or(s.Record, p.Record)
		s.Setup, s.Unseen, s.Traffic = s.Setup.Plus(p.Setup), s.Unseen || p.Unseen, s.Traffic.Plus(p.Traffic)
		s.Notes = append(s.Notes, slices.DeleteFunc(slices.Clone(p.Notes), func(note string) bool { return slices.Contains(s.Notes, note) })...)
	}
	slices.SortFunc(s.Cases, func(a, b *Case) int { return cmp.Compare(a.Index, b.Index) })
	s.Problems = append(s.Problems, gaps(s, first.shard(), seen)...)
	return Decide(*s)
}

// difference names what keeps two parts from being shards of one run, if anything does.
func difference(a, b part) string {
	switch {
	case a.shard().Count != b.shard().Count:
		return "number of shards"
	case a.shard().Digest != b.shard().Digest:
		return "dataset, baseline or filter, or in people's labels"
	case !reflect.DeepEqual(a.Policy, b.Policy):
		return "policy"
	case a.Variant.place() != b.Variant.place():
		return "order of variants"
	case a.Judge != b.Judge:
		return "judge"
	case (a.Mode == "live") != (b.Mode == "live"): // every other mode gives the same results as its recordings
		return "mode"
	}
	return ""
}

// otherCommit returns a problem if two parts ran different commits. Parts with an
// unknown commit are ignored.
func otherCommit(parts []part) []string {
	for _, commit := range []func(part) string{
		func(p part) string { return p.shard().Commit },
		func(p part) string { return p.shard().CICommit },
	} {
		known := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return commit(p) == "" })
		if i := slices.IndexFunc(known, func(p part) bool { return commit(p) != commit(known[0]) }); i >= 0 {
			return []string{fmt.Sprintf("%s and %s differ in their commit, %s and %s; run every shard from one commit",
				known[0].path, known[i].path, commit(known[0]), commit(known[i]))}
		}
	}
	return nil
}

// gaps returns a problem if shards or cases are missing from the merged suite, or
// cases are repeated.
func gaps(s *Suite, whole Shard, seen map[int]string) []string {
	var missing []string
	for i := 1; i <= whole.Count; i++ {
		if _, ok := seen[i]; !ok {
			missing = append(missing, fmt.Sprintf("%d/%d", i, whole.Count))
		}
	}
	distinct := len(slices.CompactFunc(slices.Clone(s.Cases), func(a, b *Case) bool { return a.Index == b.Index }))
	switch {
	case missing != nil:
		return []string{fmt.Sprintf("%s missing: %s", wording.Count(len(missing), "shard"), wording.Some(missing))}
	case distinct != len(s.Cases) || !s.Filtered && distinct != whole.Cases:
		return []string{fmt.Sprintf("the shards hold %d results for %d of the suite's %d cases; run them again", len(s.Cases), distinct, whole.Cases)}
	}
	return nil
}
