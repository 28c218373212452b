package render

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

func overview(s *report.Suite) (t table) {
	if s.Total > 0 {
		t.add("pass rate", passRate(s))
		t.add("95% interval", interval(s.Rate))
	}
	var failed []string
	for _, g := range failedGates(s) {
		failed = append(failed, g.Name)
	}
	t.addIDs("failed gates", failed)
	t.rows = append(t.rows, circumstances(s).rows...)
	return t
}

func passRate(s *report.Suite) string {
	got, bar := wording.Percents(s.PassRate, s.Policy.PassRate)
	return fmt.Sprintf("%s (%s); the bar is %s", got, tally(s), bar)
}

func failedGates(s *report.Suite) []policy.Gate {
	return slices.DeleteFunc(slices.Clone(s.Gates), func(g policy.Gate) bool { return g.OK })
}

// title returns a suite's display name. It includes the folder if the report
// covers several packages, and the shard if any.
func title(r *report.Report, s *report.Suite) string {
	name := s.Name
	if slices.ContainsFunc(r.Suites, func(other *report.Suite) bool { return other.Dir != s.Dir }) {
		name = path.Join(s.Dir, name)
	}
	if s.Shard != nil {
		name += ", " + s.Shard.String()
	}
	return name
}

// circumstances returns the context that a reader needs to interpret the pass rate.
func circumstances(s *report.Suite) (t table) {
	if s.Shard != nil {
		t.add("shard", "this is not a final verdict: assay merge applies the rules that need the whole suite")
	}
	if s.Filtered {
		t.add("filtered", "only the selected cases ran, so this is no verdict on the whole suite")
	}
	t.addCases("known failures", s.KnownFailures)
	t.addReviews(s)
	t.addCases("flaky", s.Flaky)
	if s.Judge != "" {
		t.add("judge", s.Judge)
	}
	if a := s.Agreement; a != nil {
		t.add("agreement", fmt.Sprintf("%s with %s, kappa %s; false passes %s",
			percent(a.Accuracy), wording.Count(a.N, "label"), figure(a.Kappa, 2), percent(a.FalsePassRate)))
	}
	if m := s.Mutation; m != nil {
		caught := fmt.Sprintf("%s caught (%s)", wording.Percent(float64(m.Caught)/float64(m.Total())), outOf(m.Caught, m.Total()))
		if m.Unmeasured > 0 {
			caught += fmt.Sprintf("; %d unmeasured", m.Unmeasured)
		}
		t.add("mutants", caught)
	}
	t.add("calls", calls(s))
	if s.HasApp && !s.Unseen && s.Usage.App.Total().Calls == 0 && s.Unmeasured() == 0 {
		t.add("note", "no model call of the app's came through Assay; any that it makes are live, and are not counted")
	}
	if s.Traffic != nil {
		t.add("other traffic", traffic(s.Traffic))
	}
	for _, note := range s.Notes {
		t.add("note", note)
	}
	return t
}

// tally counts the suite's outcomes, as in "17 of 20, 1 invalid, 2 miss".
func tally(s *report.Suite) string {
	parts := []string{outOf(s.Passed, s.Total)}
	for o := range policy.Pass {
		if n := s.Failures[o]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, o))
		}
	}
	return strings.Join(parts, ", ")
}
