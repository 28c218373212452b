package grade_test

import (
	"slices"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

func TestJudgesRunOnlyIfTheyCanMatter(t *testing.T) {
	passes, fails := checkThat("check", eval.Pass), checkThat("check", eval.Fail)
	judge := judgeThat("judge", eval.Fail)
	for _, test := range []struct {
		check, judge eval.Evaluator
		want         eval.Verdict
		outcome      policy.Outcome
	}{
		{passes, judge, eval.Fail, policy.Miss},
		{fails, judge, eval.Skipped, policy.Mechanical},
		{fails, judge.WithSeverity(eval.Critical), eval.Skipped, policy.Mechanical},
		{checkThat("check", eval.Invalid), judge, eval.Skipped, policy.Invalid},
		{fails.WithSeverity(eval.Report), judge, eval.Fail, policy.Miss},
		{fails.WithSeverity(eval.Miss), judge, eval.Skipped, policy.Miss},
		// A miss is tolerated, so it must not hide a failure that would block the run.
		{fails.WithSeverity(eval.Miss), judge.WithSeverity(eval.Critical), eval.Fail, policy.Critical},
		{fails.WithSeverity(eval.Miss), check.Composite(check.Threshold(1), judge.WithSeverity(eval.Critical)), eval.Fail, policy.Critical},
	} {
		// The judge is listed first, and must still wait for the check.
		r := gradeCase(t, graderWith(), eval.Case{Evaluators: []eval.Evaluator{test.judge, test.check}})
		if r.Scores[0].Verdict != test.want || r.Outcome != test.outcome || r.Complete() != (test.want != eval.Skipped) {
			t.Errorf("with the severities %q and %q, got %v (%s) and Complete %v; want %v with the judge at %v",
				test.judge.Severity, test.check.Severity, r.Outcome, verdictsOf(r), r.Complete(), test.outcome, test.want)
		}
	}
}

func TestAgentJudge(t *testing.T) {
	for name, test := range map[string]struct {
		mode  eval.Mode
		rule  eval.Evaluator
		model llm.Model
		want  policy.Outcome
		calls int
	}{
		"rule: is not asked":                   {eval.Rule, checkThat("a", eval.Pass), agentSays("fail", 1), policy.Pass, 0},
		"agent: rules are only reported":       {eval.Agent, checkThat("a", eval.Fail).Require(), agentSays("pass", 0.1), policy.Pass, 1},
		"agent: partial is no pass":            {eval.Agent, checkThat("a", eval.Pass), agentSays("partial", 1), policy.Miss, 1},
		"hybrid: waits for checks":             {eval.Hybrid, checkThat("a", eval.Fail), agentSays("pass", 1), policy.Mechanical, 0},
		"hybrid: waits for other judges":       {eval.Hybrid, judgeThat("a", eval.Fail), agentSays("pass", 1), policy.Miss, 0},
		"hybrid: a sure fail overturns":        {eval.Hybrid, checkThat("a", eval.Pass), agentSays("fail", 0.81), policy.Miss, 1},
		"hybrid: a less sure one does not":     {eval.Hybrid, checkThat("a", eval.Pass), agentSays("fail", 0.8), policy.Pass, 1},
		"hybrid: nor does partial":             {eval.Hybrid, checkThat("a", eval.Pass), agentSays("partial", 1), policy.Pass, 1},
		"hybrid: an unusable reply is no pass": {eval.Hybrid, checkThat("a", eval.Pass), agentSays("fine", 1), policy.Invalid, 1},
	} {
		model := judgefake.Script(test.model)
		r := gradeCase(t, graderWith(model), eval.Case{Goal: "Refund it.", Grading: eval.Grading{Mode: test.mode}, Evaluators: []eval.Evaluator{test.rule}})
		if calls := len(model.Requests()); r.Outcome != test.want || calls != test.calls {
			t.Errorf("%s: got %v after %d calls (%s), want %v after %d", name, r.Outcome, calls, verdictsOf(r), test.want, test.calls)
		}
	}
}

func TestRubricGatesInTheAgentMode(t *testing.T) {
	c := eval.Case{Goal: "Keep it.", Grading: eval.Grading{Mode: eval.Agent}, Rubric: eval.Rubric{MustNotMention: []string{"refunded"}}}
	if r := gradeCase(t, graderWith(agentSays("pass", 1)), c); !r.Outcome.Blocks() {
		t.Errorf("got %v (%s)", r.Outcome, verdictsOf(r))
	}
}

func TestAnInventedCitationFailsTheAppButNotTheJudge(t *testing.T) {
	c := &eval.Case{Evaluators: []eval.Evaluator{judgeThat("judge", eval.Pass)}}
	p, driven := graderWith().For(c, nil, nil), drive.Result{Output: sourcedAnswer}
	driven.Output.Citations = []string{"terms", "made-up"}
	testkit.Contains(t, gradeOutput(t, p, c, driven).Reason(), `knownCitations: it cites "made-up", which is not among its 1 passage`)
	if got := verdictsOf(gradeOutput(t, p.JudgesOnly(), c, driven)); got != "judge=pass" {
		t.Errorf("with only judges, got %s", got)
	}
}

func TestReason(t *testing.T) {
	passes, reported := checkThat("good", eval.Pass), checkThat("aside", eval.Fail).WithSeverity(eval.Report)
	of := func(e ...eval.Evaluator) eval.Case {
		return eval.Case{Evaluators: slices.Concat(e, []eval.Evaluator{reported})}
	}
	lowRating := judgefake.Reply(`{"reasons": {"grounding": "It is made up."}, "scores": {"grounding": 2, "calibration": 5}}`)
	for _, test := range []struct {
		c     eval.Case
		model llm.Model
		want  string
	}{
		{of(), nil, "no evaluator gave a gating verdict"},
		{of(passes, checkThat("a", eval.Fail), checkThat("b", eval.Borderline), judgeThat("skipped", eval.Fail)), nil, "a: it is a fail\nb is borderline: it is a borderline"},
		{of(checkThat("a", eval.Invalid)), nil, "a: it broke"},
		{of(check.Composite(check.Threshold(1), passes, checkThat("a", eval.Fail), reported).Named("all")), nil, "all: 1 of 2 passed: 0.5 is below the threshold of 1\n  a: it is a fail"},
		{eval.Case{Category: eval.Negative, Rubric: eval.Rubric{ShouldAnswer: new(true)}}, lowRating, "grounding 2 is below 3: It is made up."},
		{eval.Case{Goal: "Refund it.", Grading: eval.Grading{Mode: eval.Agent}}, agentSays("partial", 0.5), "agent: partial, with confidence 0.5: So it seems. [m1]"},
	} {
		if got := gradeCase(t, graderWith(test.model), test.c).Reason(); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
