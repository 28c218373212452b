package render_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/report/stats"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// suiteOf returns a suite that is not yet decided, with the cases c0, c1 and so on, and a bar of a half.
func suiteOf(outcomes ...policy.Outcome) report.Suite {
	s := report.Suite{Name: "s", Mode: "replay", Policy: policy.Default().Override(policy.Policy{PassRate: 0.5})}
	for i, o := range outcomes {
		c := &report.Case{Summary: report.Summary{ID: fmt.Sprint("c", i), Source: fmt.Sprint("s.yaml:", i+1)}, Detail: &report.Detail{Input: "Why?"}}
		if c.SetOutcome(o); o != policy.Pass {
			c.Reason, c.Rerun = "it fell short", "run "+c.ID
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func reportOf(suites ...report.Suite) *report.Report {
	var decided []*report.Suite
	for _, s := range suites {
		decided = append(decided, report.Decide(s))
	}
	return report.New(decided)
}

func written[T any](t *testing.T, write func(io.Writer, T) error, value T) string {
	t.Helper()
	var b strings.Builder
	testkit.Must(t, write(&b, value))
	return b.String()
}

// fullSuite has something for every table and list of a summary.
func fullSuite() report.Suite {
	s := suiteOf(policy.Pass, policy.Miss, policy.Invalid, policy.Pass, policy.Miss)
	s.Judge, s.Notes, s.Record, s.Baseline = "openai:a", []string{"a note"}, "run --update", &report.Comparison{Removed: []string{"gone"}}
	passed, missed, unrecorded, scenario, labelled := s.Cases[0], s.Cases[1], s.Cases[2], s.Cases[3], s.Cases[4]
	passed.Category, passed.Segment, passed.Tags, passed.Scores = eval.Positive, "billing", []string{"smoke"}, map[string]float64{"grounding": 5, "tone": 4}
	passed.Mutants = []report.Mutant{{Kind: "blank", Fate: report.Caught}, {Kind: "swap", Fate: report.Survived, Change: "another answer", Remedy: "mustMention"}}
	passed.Usage.Judge.Replayed = cost.Tally{Calls: 2, Input: 900, Output: 40, USD: new(0.00012345)}
	missed.Scores, missed.Before = map[string]float64{"grounding": 2}, &report.Entry{Outcome: policy.Pass, Scores: map[string]float64{"grounding": 4}}
	missed.Trials, missed.Reason = []policy.Outcome{policy.Pass, policy.Miss}, "1 of 2 trials passed\ngrounding 2 is below 3"
	missed.Usage.App.Spent = cost.Tally{Calls: 1}
	unrecorded.Record = "run c2 --update"
	scenario.Agent = &report.AgentGrade{Verdict: "pass", Confidence: 0.9, Rationale: "It is booked.", EvidenceRefs: []string{"m3"}}
	labelled.Label, labelled.JudgeScore = eval.Bad, new(1.0)
	return s
}

func TestSummaryOfAFullSuite(t *testing.T) {
	r := reportOf(fullSuite())
	testkit.Golden(t, "summary", written(t, render.Text, r))
	for _, write := range []func(io.Writer, *report.Report) error{render.Markdown, render.HTML} {
		page, _, _ := strings.Cut(written(t, write, r), "<script type=") // whose data has everything anyway
		testkit.Contains(t, page, "1 case went unmeasured", "a note", "gone", "billing", "swap", "$0.000123")
	}
	testkit.Contains(t, written(t, render.Markdown, r), "grounding 2 is below 3") // the page's summary has only the cases that failed a rule
}

func TestEveryFormatSaysWhyARunHasNoCases(t *testing.T) {
	for want, r := range map[string]*report.Report{
		"the run has not ended": report.Unfinished(),
		"no suite ran":          report.New(nil),
		"no dataset":            report.New([]*report.Suite{report.Unloaded("s", errors.New("no dataset"))}),
	} {
		for _, f := range render.Formats() {
			testkit.Contains(t, f.Name+": "+written(t, f.Write, r), want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestEveryFormatReportsAFailedWrite(t *testing.T) {
	for _, f := range render.Formats() {
		t.Run(f.Name, func(t *testing.T) {
			testkit.ErrorContains(t, f.Write(fullDisk{}, reportOf(fullSuite())), "the disk is full")
		})
	}
}

func TestFormatNamed(t *testing.T) {
	for name, want := range map[string]string{"Markdown": "markdown", "md": "markdown", "XML": "junit", "txt": "text"} {
		if f, err := render.FormatNamed(name); err != nil || f.Name != want {
			t.Errorf("%s: got %q, %v", name, f.Name, err)
		}
	}
	_, err := render.FormatNamed("htm")
	testkit.ErrorContains(t, err, `unknown format "htm"; did you mean "html"?`)
}

func TestFailuresComeWorstFirstAndAreCounted(t *testing.T) {
	s := suiteOf(append(slices.Repeat([]policy.Outcome{policy.Miss}, 51), policy.Mechanical, policy.Critical, policy.Invalid, policy.Invalid)...)
	for _, c := range s.Cases {
		c.Reason += " of " + c.ID
	}
	s.Cases[7].Before, s.Cases[54].Stopped = &report.Entry{Outcome: policy.Pass}, true
	text := written(t, render.Text, reportOf(s))
	headings := regexp.MustCompile(`(?m)\w+: c\d+ \(`).FindAllString(text, -1)
	if got := strings.Join(headings[:5], ""); got != "invalid: c53 (critical: c52 (mechanical: c51 (miss: c7 (miss: c0 (" || len(headings) != 50 {
		t.Errorf("it lists %d, from %s", len(headings), got)
	}
	testkit.Contains(t, text, "and 4 more failures, in evaluation.json", "1 case did not finish")
}

func TestASummarySaysWhenItIsNotTheWholeSuite(t *testing.T) {
	shard, filtered := suiteOf(policy.Pass), suiteOf(policy.Pass)
	shard.Dir, shard.Shard, filtered.Dir, filtered.Filtered = "shop", &report.Shard{Index: 1, Count: 2}, "help", true
	testkit.Contains(t, written(t, render.Text, reportOf(shard, filtered)),
		"assay: PARTIAL shop/s, shard 1 of 2:", "not a final verdict", "assay: PASS help/s:", "only the selected cases ran")
}

func TestColourFollowsTheVerdict(t *testing.T) {
	for v, want := range map[report.Verdict]string{report.Pass: "32mPASS", report.Partial: "33mPARTIAL", report.Fail: "31mFAIL", report.Incomplete: "31mINCOMPLETE"} {
		r := &report.Report{Verdict: v}
		testkit.Contains(t, written(t, func(w io.Writer, r *report.Report) error { return render.Console{Colour: true}.Write(w, r, "") }, r), want)
		testkit.Lacks(t, written(t, render.Text, r), "\x1b")
	}
}

func TestADryRunListsCallsInPlaceOfFailures(t *testing.T) {
	s := suiteOf(policy.Invalid)
	s.Mode, s.Policy.Prices = "dry-run", map[string]policy.Price{"openai:a": {Input: 2}}
	s.Cases[0].Record, s.Cases[0].Planned = "run --update", []cost.Planned{{By: "app", Model: "openai:a", Input: 500_000}, {By: "judge", Model: "openai:a", Changed: true, Input: 250_000}}
	text := written(t, render.Text, reportOf(s))
	testkit.Contains(t, text, "would make 2 calls, with about 750000 tokens in (cost: $1.50)", "changed", "more will follow from the replies to 1 call of the app")
	testkit.Lacks(t, text, "it fell short")
}

func TestContrast(t *testing.T) {
	a, b := suiteOf(policy.Pass, policy.Pass), suiteOf(policy.Pass, policy.Invalid)
	for _, c := range a.Cases {
		c.LatencyMS, c.CostUSD, c.Scores = new(12.345), new(0.002), map[string]float64{"tone": 4}
	}
	b.Judge, b.Problems, b.Cases[0].Scores = "openai:b", []string{"it was stopped"}, map[string]float64{"tone": 2.5}
	testkit.Golden(t, "contrast", written(t, render.Contrast, report.Compare(report.Decide(a), report.Decide(b))))
}

func TestAgreement(t *testing.T) {
	classes := stats.Confusion{{Human: "1", Judge: "1"}: 3, {Human: "1", Judge: "2"}: 1}
	numbers := stats.Correlate([]float64{1, 1, 1, 1}, []float64{1, 1, 1, 2})
	var b strings.Builder
	testkit.Must(t, render.Agreement(&b, classes, &numbers, 2))
	testkit.Golden(t, "agreement", b.String())
}
