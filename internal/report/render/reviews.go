package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/stats"
	"example.com/assay/policy"
)

// maxNote limits a reviewer's note or correction in a summary.
const maxNote = 1000

// addReviews adds the rows about people's verdicts.
func (t *table) addReviews(s *report.Suite) {
	r := s.Reviews
	if r == nil {
		return
	}
	if s.CorrectedRate != nil {
		t.add("corrected rate", corrected(*s.CorrectedRate, *s.CorrectedInterval, r.Sample))
	}
	t.add("people's verdicts", fmt.Sprintf("on %s; %d overruled, %d lapsed, %d disputed",
		wording.Count(r.Cases, "case"), len(r.OverruledToPass)+len(r.OverruledToFail), len(r.Lapsed), len(r.Disputed)))
	t.addCases("overruled to pass", r.OverruledToPass)
	t.addCases("overruled to fail", r.OverruledToFail)
	t.addCases("lapsed", r.Lapsed)
	t.addCases("disputed", r.Disputed)
	t.addCases("corrections", r.Corrections)
	if r.Gaps != nil {
		t.add("random sample", "later verdicts count once these have a blind one: "+wording.Some(r.Gaps))
	}
}

func corrected(rate float64, within [2]float64, labels int) string {
	return fmt.Sprintf("%s (95%% interval %s), from a random sample of %d", wording.Percent(rate), interval(report.Rate{Interval: within}), labels)
}

// reviewLists returns what people have said that needs someone to act.
func reviewLists(s *report.Suite, few int) []list {
	if s.Reviews == nil {
		return nil
	}
	section := func(title, kind, noun string, keep func(*report.Case) bool, say func(report.Opinion) string) list {
		cases := where(s.Cases, func(c *report.Case) bool { return c.Review != nil && keep(c) })
		return listOf(title, noun, few, cases, func(c *report.Case) entry {
			return entry{Case: c, kind: kind, text: opinions(c, say), brief: true}
		})
	}
	return []list{
		section("Reviewers disagree", "disputed", "disputed case", func(c *report.Case) bool { return c.Review.Disputed }, verdictOf),
		section("Failed by people, with no judge to overrule", "needs a check", "such case", func(c *report.Case) bool {
			return c.Outcome() == policy.Pass && !c.Overrulable && slices.ContainsFunc(c.Review.Opinions, report.Opinion.Fails)
		}, verdictOf),
		section("Corrected expected answers", "correction", "correction", func(c *report.Case) bool {
			return opinions(c, correctionOf) != ""
		}, correctionOf),
	}
}

// opinions returns a line for each opinion of which say has something to say.
func opinions(c *report.Case, say func(report.Opinion) string) string {
	var lines []string
	for _, o := range c.Review.Opinions {
		if line := say(o); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[:min(len(lines), maxRows/2)], "\n")
}

func reviewer(o report.Opinion) string { return wording.Line(wording.Clip(o.Reviewer, 60)) }

func verdictOf(o report.Opinion) string {
	if o.Lapsed || o.Verdict == "" {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%s says %s: %s", reviewer(o), o.Verdict, wording.Clip(o.Note, maxNote)), ": ")
}

func correctionOf(o report.Opinion) string {
	if o.Expected == "" {
		return ""
	}
	return reviewer(o) + " would set expected to: " + wording.Clip(o.Expected, maxNote)
}

// whyNotOverruled returns a line for a case that fails in spite of people's verdicts, or "".
func whyNotOverruled(c *report.Case) string {
	switch r := c.Review; {
	case r == nil || c.Outcome() == policy.Pass || c.Outcome() == policy.Invalid:
		return ""
	case r.Lapsed && slices.ContainsFunc(r.Opinions, func(o report.Opinion) bool { return o.Verdict != "" && o.Digest == c.Digest }):
		return "\npeople's verdict has lapsed, as a judged check was added or changed after it"
	case r.Lapsed:
		return "\npeople's verdict has lapsed, as the output has changed"
	case r.Disputed:
		return "\nits reviewers disagree, so it does not pass"
	}
	return ""
}

func knownFailures(s *report.Suite, few int) list {
	cases := where(s.Cases, func(c *report.Case) bool { return c.Outcome() == policy.KnownFailure })
	return listOf("Known failures", "known failure", few, cases, describe)
}

// Corrected writes a corrected pass rate, for a console.
func Corrected(w io.Writer, c stats.Corrected, labels int) error {
	var (
		t table
		b console
	)
	t.add("corrected_rate", corrected(c.Rate, c.Interval, labels))
	t.add("", "this holds only if nobody chose which rows got a person's verdict")
	b.tables(t)
	_, err := b.WriteTo(w)
	return err
}
