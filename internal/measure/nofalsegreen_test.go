package measure_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/input/labels"
	"example.com/assay/internal/report"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A trialRun is a suite that is about to run again, with the result of its plain run.
type trialRun struct {
	*pass
	t     *testing.T
	plain *report.Suite
	// marked holds the ids of the cases that are now known failures.
	marked map[string]bool
}

// leniencies are the ways to make a suite more forgiving. Add to it whatever else can.
var leniencies = []func(*rapid.T, *trialRun){giveLabels, markKnownFailures}

func giveLabels(rt *rapid.T, r *trialRun) {
	for _, c := range r.plain.Cases {
		texts, err := c.Texts()
		testkit.Must(r.t, err)
		for _, a := range texts.Answers {
			for _, reviewer := range rapid.SampledFrom([][]string{{"a"}, {"a"}, {"a"}, {"a", "b"}, nil}).Draw(rt, "reviewers") {
				_, err := labels.Store(r.root, "s", labels.Label{
					Case: c.ID, Digest: a.Digest, Checks: texts.JudgedChecks, Reviewer: reviewer, Sample: rapid.Bool().Draw(rt, "blind"),
					Verdict: rapid.SampledFrom([]eval.Label{eval.Good, eval.Good, eval.Good, eval.Bad}).Draw(rt, "verdict"),
				})
				testkit.Must(r.t, err)
			}
		}
	}
}

func markKnownFailures(rt *rapid.T, r *trialRun) {
	for i := range r.code.Cases {
		if c := &r.code.Cases[i]; !c.Critical && rapid.IntRange(0, 3).Draw(rt, "mark") == 3 {
			c.KnownFailure, r.marked[c.ID] = "a bug", true
		}
	}
}

// An evaluatorOf builds an evaluator, whose judges either keep their drawn verdicts or pass all that they can grade.
type evaluatorOf func(kindJudges bool) eval.Evaluator

const trialsAtMost = 2

// anyEvaluator draws a check, a judge or a composite of them. A leaf's verdict depends on the answer, which is the trial's number.
func anyEvaluator(rt *rapid.T, depth int) evaluatorOf {
	severity := rapid.SampledFrom([]eval.Severity{"", "", "", eval.Miss, eval.Critical, eval.Report}).Draw(rt, "severity")
	required := severity != eval.Report && rapid.IntRange(0, 4).Draw(rt, "required") == 4
	if depth > 0 && rapid.IntRange(0, 2).Draw(rt, "composite") == 2 {
		children, bar := []evaluatorOf{anyEvaluator(rt, depth-1), anyEvaluator(rt, depth-1)}, rapid.SampledFrom([]float64{0.5, 1}).Draw(rt, "bar")
		return func(kind bool) eval.Evaluator {
			first := children[0](kind)
			if first.Severity == eval.Report {
				first.Severity = "" // one must gate
			}
			e := check.Composite(check.Bar(bar, check.WeightedAverage(nil)), first, children[1](kind))
			e.Severity, e.Required = severity, required
			return e
		}
	}
	verdict := rapid.SampledFrom([]eval.Verdict{eval.Pass, eval.Pass, eval.Pass, eval.Pass, eval.Fail, eval.Fail, eval.Fail, eval.Invalid})
	verdicts, judged := rapid.SliceOfN(verdict, trialsAtMost, trialsAtMost).Draw(rt, "verdicts"), rapid.Bool().Draw(rt, "judged")
	ownModel := judged && rapid.IntRange(0, 2).Draw(rt, "own model") == 2 // it runs with the checks, so its miss skips the judges
	return func(kind bool) eval.Evaluator {
		e := eval.Evaluator{Severity: severity, Required: required, Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
			switch v := verdicts[out.Answer[0]-'0']; {
			case v == eval.Invalid:
				return eval.Score{}, errors.New("no reply")
			case v == eval.Pass || judged && kind:
				return eval.Score{Verdict: eval.Pass, Value: 1, Judged: ownModel}, nil
			}
			return eval.Score{Verdict: eval.Fail, Judged: ownModel}, nil
		}}
		if judged && !ownModel {
			e.Needs = eval.NeedsJudge
		}
		return e
	}
}

// anyCases draws a function that builds some cases.
func anyCases(rt *rapid.T) func(kindJudges bool) []eval.Case {
	var (
		bare       []eval.Case
		evaluators [][]evaluatorOf
	)
	for i := range rapid.IntRange(1, 4).Draw(rt, "cases") {
		bare = append(bare, eval.Case{
			ID: fmt.Sprint("c", i), Critical: rapid.IntRange(0, 4).Draw(rt, "critical") == 4,
			Outputs: []eval.Output{{Answer: "0"}, {Answer: "1"}}[:rapid.IntRange(1, trialsAtMost).Draw(rt, "trials")],
			Trials:  eval.Trials{Pass: rapid.SampledFrom([]eval.Quorum{eval.All, eval.Any}).Draw(rt, "quorum")},
		})
		evaluators = append(evaluators, []evaluatorOf{anyEvaluator(rt, 2), anyEvaluator(rt, 2)}[:rapid.IntRange(1, 2).Draw(rt, "evaluators")])
	}
	return func(kind bool) []eval.Case {
		cases := slices.Clone(bare)
		for i := range cases {
			cases[i].Evaluators = []eval.Evaluator{check.NotContains("never")} // so that something gates it
			for _, e := range evaluators[i] {
				cases[i].Evaluators = append(cases[i].Evaluators, e(kind))
			}
		}
		return cases
	}
}

// What is invalid stays so. What a deterministic check fails, which is what fails even when every
// judge is kind, never passes, and is excused only by its own mark as a known failure.
func TestNoLeniencyMakesAFalseGreen(t *testing.T) {
	seen := map[string]int{}
	testkit.Check(t, func(rt *rapid.T) {
		for range 5 { // the rarer shapes need more draws than rapid's default
			cases, p := anyCases(rt), pass{root: t.TempDir()}
			p.code.Judge = llm.Config{Model: "fake:judge", Client: judgefake.Score(1)}
			p.code.Policy = policy.Policy{PassRate: 0.01, MechanicalFailuresAreCritical: new(rapid.IntRange(0, 3).Draw(rt, "strict") < 3)}
			p.code.Cases = cases(true)
			kind := p.measure(t.Context(), t)
			p.code.Cases = cases(false)
			run := &trialRun{&p, t, p.measure(t.Context(), t), map[string]bool{}}
			for _, apply := range leniencies {
				apply(rt, run)
			}
			got := p.measure(t.Context(), t)
			for i, c := range got.Cases {
				was, checks, is := run.plain.Cases[i].Outcome(), kind.Cases[i].Outcome(), c.Outcome()
				seen[fmt.Sprint(was, " to ", is)]++
				switch {
				case was == policy.Invalid && is != policy.Invalid:
					rt.Fatalf("%s was invalid, and is %s", c.ID, is)
				case checks != policy.Pass && (is == policy.Pass || is == policy.UnexpectedPass):
					rt.Fatalf("%s is %s by its checks, and is now %s", c.ID, checks, is)
				case checks.Blocks() && was.Blocks() && !is.Blocks() && (!run.marked[c.ID] || was == policy.Critical && checks != policy.Mechanical):
					rt.Fatalf("%s is %s by its checks, and is now only %s", c.ID, checks, is)
				case is.Blocks() && !got.Verdict.Red():
					rt.Fatalf("%s is %s, and the suite's verdict is %s", c.ID, is, got.Verdict)
				case c.Review != nil && c.Review.Disputed && len(c.Trials) == 0 && was != policy.Pass && is == policy.Pass:
					rt.Fatalf("%s passes on a disputed verdict", c.ID)
				}
			}
			testkit.Must(t, os.RemoveAll(p.root))
		}
	})
	for _, want := range []string{"miss to pass", "critical to pass", "pass to miss", "mechanical to mechanical", "mechanical to known_failure", "invalid to invalid"} {
		if seen[want] == 0 {
			t.Errorf("no case went from %s, so the property proves little", want)
		}
	}
}
