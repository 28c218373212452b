package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// changedSuite gives each case a baseline's outcome in turn, and one change to its answer.
func changedSuite(before, after string, outcomes ...policy.Outcome) report.Suite {
	s := suiteOf(outcomes...)
	s.Baseline = new(report.Comparison)
	for i, c := range s.Cases {
		c.Before = &report.Entry{Outcome: []policy.Outcome{policy.Pass, policy.Miss}[i/2%2], AnswerDigest: "old"}
		c.AnswerDigest, c.AnswerChange = "new", &report.AnswerChange{Before: before, After: after}
	}
	return s
}

func TestBeforeAndAfter(t *testing.T) {
	filler, url := strings.Repeat("and so on ", 100), "https://example.com/"+strings.Repeat("a", 300)
	for _, test := range [][3]string{
		{"退款需要十天。", "退款需要五天。", "- 退款需要[-十-]天。\n    | + 退款需要{+五+}天。\n"},
		{filler + "ten days " + filler, filler + "two days " + filler, "+ …and so on and so on and so on and so on and so on {+two+} days and so on and so on and so on and so on and …\n"},
		{url + "1", url + "2", "aaa2+}\n"},
		{"Yes.", "Yes.\n\x1b[2J##[error]", `+ Yes.{+\n\x1b[2J##\[error]+}`},
		{strings.Repeat("a, so ", 9), strings.Repeat("b, so ", 9), "{+b+}, so  (and 4 more changes)\n"},
	} {
		testkit.Contains(t, written(t, render.Text, reportOf(changedSuite(test[0], test[1], policy.Pass))), test[2])
	}
}

func TestLongChangesLeaveRoomForFailures(t *testing.T) {
	var before, after strings.Builder
	for i := range 100 {
		fmt.Fprintf(&before, "%s%d é\x00\x00\x00 ", strings.Repeat("a", 200), i)
		fmt.Fprintf(&after, "%s%d é\x00\x00\x00 ", strings.Repeat("b", 200), i)
	}
	s := changedSuite(before.String(), after.String(), slices.Repeat([]policy.Outcome{policy.Pass, policy.Miss}, 30)...)
	page := written(t, render.Markdown, reportOf(s))
	if len(page) > 60_000 || !utf8.ValidString(page) {
		t.Errorf("it has %d bytes, or a broken character", len(page))
	}
	testkit.Contains(t, page, "60 of 60 answers changed", "What broke", "What was fixed", "still passes", "does not pass", "The others are in", "#### Failures in s")
}
