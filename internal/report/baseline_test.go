package report_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/report"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

func TestBaselineIsStoredInOrderWithALineForEachFact(t *testing.T) {
	s, root, old := suiteOf(miss, pass, pass), t.TempDir(), new(report.OldAnswers)
	answers := []report.Answer{{Text: "One.\nTwo."}, {Text: "Write to [redacted].", Checksum: "0a1b"}}
	s.Cases[0].Answers = []report.Answer{answers[1], answers[0], answers[1]}
	s.Cases[0].ID, s.Cases[0].Scores, s.Cases[2].Label = "z", map[string]float64{"tone": 4, "grounding": 2}, eval.Good
	if b, err := report.ReadBaseline(root, "s", old); b != nil || err != nil {
		t.Errorf("before it is written, got %v, %v", b, err)
	}
	testkit.Must(t, report.Decide(s).WriteBaseline(root))
	got, err := report.ReadBaseline(root, "s", old)
	testkit.Must(t, err)
	file := testkit.Files{"baselines/s.baseline.json": `{
  "version": 2,
  "cases": {
    "c1": {
      "outcome": "pass"
    },
    "z": {
      "outcome": "miss",
      "scores": {
        "grounding": 2,
        "tone": 4
      },
      "answer": [
        "One.",
        "Two."
      ],
      "other_answers": [
        {
          "answer": "Write to [redacted].",
          "checksum": "0a1b"
        }
      ]
    }
  }
}
`}
	want := report.Baseline{"c1": {Outcome: pass}, "z": {Outcome: miss, Scores: s.Cases[0].Scores, AnswerDigest: report.DigestOf(answers)}}
	if diff := cmp.Diff(file, testkit.ReadDir(t, root)) + cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryAnswerOfALargeBaselineComesBack(t *testing.T) {
	s, root, old := suiteOf(slices.Repeat([]policy.Outcome{pass}, 300)...), t.TempDir(), new(report.OldAnswers)
	for _, c := range s.Cases {
		c.Answers = []report.Answer{{Text: strings.Repeat(c.ID+" é\n", 2000)}}
	}
	testkit.Must(t, report.Decide(s).WriteBaseline(root))
	b, err := report.ReadBaseline(root, "s", old)
	testkit.Must(t, err)
	for _, c := range s.Cases {
		if got, err := old.Get(b[c.ID]); err != nil || !slices.Equal(got, c.Answers) {
			t.Fatalf("%s: got another answer, and %v", c.ID, err)
		}
	}
}

func TestOnlyAWholeRunBecomesABaseline(t *testing.T) {
	root := t.TempDir()
	for want, change := range map[string]func(*report.Suite){
		"the run is not complete": func(s *report.Suite) { s.Problems = []string{"no disk"} },
		"the run is one shard":    func(s *report.Suite) { s.Shard = &report.Shard{Index: 1, Count: 2} },
		"the run was filtered":    func(s *report.Suite) { s.Filtered = true },
		"1 case went unmeasured":  func(s *report.Suite) { s.Cases[0].SetOutcome(invalid) },
		report.ErrNoCases.Error(): func(s *report.Suite) { s.Cases[0].Label = eval.Good },
	} {
		s := suiteOf(pass)
		change(&s)
		testkit.ErrorContains(t, report.Decide(s).WriteBaseline(root), want)
	}
	if files := testkit.ReadDir(t, root); len(files) > 0 {
		t.Errorf("it wrote %v", files)
	}
}

func TestReadBaselineRefuses(t *testing.T) {
	for content, want := range map[string]string{
		"{\n<<<<<<< HEAD":                                         ":2: git has left a conflict marker",
		`{"version": 3, "cases": []}`:                             ": it has format version 3",
		`{"version": 1, "cases": {}}`:                             ": it is not a baseline",
		`{"cases": {"a": {"outcome": "pass"}}}`:                   ": it is not a baseline",
		`{"version": 1, "cases": {"a": null}}`:                    `: the case "a" has no outcome`,
		`{"version": 1, "cases": {"a": {"outcom": "pass"}}}`:      `: the case "a" has no outcome`,
		`{"version": 1, "cases": {"a": {"outcome": "passable"}}}`: `:1: not valid JSON: the value at "/cases/a/outcome"`,
	} {
		_, err := report.ReadBaseline(testkit.Files{report.BaselinePath("s"): content}.Dir(t), "s", new(report.OldAnswers))
		testkit.ErrorContains(t, err, "baselines/s.baseline.json"+want)
	}
}

func TestCompare(t *testing.T) {
	a, b := suiteOf(pass, miss, pass, pass), suiteOf(invalid, pass, pass, pass)
	a.Cases[3].ID, b.Cases[3].ID = "gone", "new"
	a.Cases[2].Scores, b.Cases[2].Scores = map[string]float64{"tone": 2}, map[string]float64{"tone": 4}
	b.Cases[1].Scores = map[string]float64{"tone": 1} // rated once, so it is no part of the shift
	got := report.Compare(report.Decide(a), report.Decide(b))
	want := &report.Comparison{
		Changes: policy.Changes{Compared: 3, Broke: []string{"c0"}, Fixed: []string{"c1"}, Added: []string{"new"}, P: 1},
		Removed: []string{"gone"}, Dimensions: []report.Shift{{Name: "tone", Cases: 1, Before: 2, After: 4}},
	}
	if diff := cmp.Diff(want, got.Comparison); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got.A.Unmeasured != 0 || got.B.Unmeasured != 1 || b.Cases[0].Before != nil {
		t.Errorf("got %+v and %+v, and B's own case was given %v", got.A, got.B, b.Cases[0].Before)
	}
}

func TestLatencyFigures(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		// The latencies are 1 to n, from the largest down.
		n := rapid.IntRange(1, 60).Draw(rt, "cases")
		s := suiteOf(make([]policy.Outcome, n)...)
		for i, c := range s.Cases {
			c.LatencyMS = new(float64(n - i))
		}
		side := report.Compare(&s, &s).A
		if p95 := int(*side.P95LatencyMS); 100*p95 < 95*n || 100*(p95-1) >= 95*n || math.Abs(*side.MeanLatencyMS-float64(n+1)/2) > 1e-9 {
			rt.Fatalf("the 95th percentile is %d, and the mean %v", p95, *side.MeanLatencyMS)
		}
		s.Cases[rapid.IntRange(0, n-1).Draw(rt, "unknown")].LatencyMS = nil
		if side := report.Compare(&s, &s).A; side.MeanLatencyMS != nil || side.P95LatencyMS != nil {
			rt.Fatal("it gives figures though one latency is unknown")
		}
	})
}
