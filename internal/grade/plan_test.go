package grade_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// checkThat returns a deterministic check that always gives the verdict.
func checkThat(name string, v eval.Verdict) eval.Evaluator {
	return eval.Evaluator{Name: name, Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) {
		if v == eval.Invalid {
			return eval.Score{}, errors.New("it broke")
		}
		return eval.Score{Verdict: v, Value: map[eval.Verdict]float64{eval.Pass: 1, eval.Borderline: 0.6}[v], Reasoning: "it is a " + v.String()}, nil
	}}
}

// judgeThat is checkThat for an evaluator that counts as judged.
func judgeThat(name string, v eval.Verdict) eval.Evaluator {
	e := checkThat(name, v)
	e.Needs = eval.NeedsJudge
	return e
}

// graderWith has a voter for each model, named m1, m2 and so on.
func graderWith(models ...llm.Model) *grade.Grader {
	g := grade.New(policy.Default(), nil)
	for i, m := range models {
		g.Voters = append(g.Voters, grade.Voter{Config: llm.Config{Model: fmt.Sprint("m", i+1)}, Client: m})
	}
	return g
}

func gradeOutput(t *testing.T, p grade.Plan, c *eval.Case, driven drive.Result) *grade.Result {
	store := replay.Store{
		Mode: replay.Live, Masks: mask.Rules{Secrets: new(mask.Secrets)},
		Live: throttle.NewGate(policy.Default().Override(policy.Policy{MaxRetries: new(0)}), new(cost.Meter)),
	}
	return p.Grade(t.Context(), c, &driven, store.Tape("a"))
}

var sourcedAnswer = eval.Output{
	Answer: "Refunded.", Passages: []eval.Passage{{ID: "terms", Text: "Plans are refunded."}},
	Transcript: eval.Transcript{{Role: "assistant", Text: "Refunded."}},
}

func gradeCase(t *testing.T, g *grade.Grader, c eval.Case) *grade.Result {
	return gradeOutput(t, g.For(&c, nil, nil), &c, drive.Result{Output: sourcedAnswer})
}

func verdictsOf(r *grade.Result) string {
	var list []string
	for _, s := range r.Scores {
		list = append(list, s.Name+"="+s.Verdict.String())
	}
	return strings.Join(list, ", ")
}

func agentSays(verdict string, confidence float64) llm.Model {
	return judgefake.Reply(fmt.Sprintf(`{"rationale": "So it seems.", "evidence_refs": ["m1"], "verdict": %q, "confidence": %v}`, verdict, confidence))
}

func TestScoresComeInThePlansOrder(t *testing.T) {
	g := grade.New(policy.Default(), []eval.Evaluator{checkThat("replaced", eval.Pass)})
	g.Models = graderWith(judgefake.Script(judgefake.Score(5), agentSays("pass", 1))).Models
	header := []eval.Evaluator{checkThat("replaced", eval.Fail), checkThat("header", eval.Pass)}
	c := &eval.Case{
		Category: eval.Positive, Goal: "Refund it.", Grading: eval.Grading{Mode: eval.Hybrid},
		Rubric: eval.Rubric{MustMention: []string{"refunded"}}, Evaluators: []eval.Evaluator{judgeThat("own", eval.Pass)},
	}
	driven := drive.Result{Output: sourcedAnswer, Steps: []drive.Step{
		{Name: "turn 1", Case: eval.Case{Rubric: eval.Rubric{MustMention: []string{"hello"}}}, Output: eval.Output{Answer: "Hello."}},
	}}
	driven.Output.Citations = []string{"terms"}

	r := gradeOutput(t, g.For(c, header, driven.Steps), c, driven)
	const want = "knownCitations=pass, turn 1: mustMention=pass, shouldAnswer=pass, mustMention=pass, header=pass, replaced=pass, own=pass, dimensions=pass, agent=pass"
	if got := verdictsOf(r); got != want || r.Outcome != policy.Pass || r.Ratings["tone"] != 5 || r.Agent == nil {
		t.Errorf("got %v with %+v and\n%s; want\n%s", r.Outcome, r.Findings, got, want)
	}
}

func TestWhatAPlanNeedsAndWhetherItGates(t *testing.T) {
	with := func(mode eval.Mode, e ...eval.Evaluator) eval.Case {
		return eval.Case{Grading: eval.Grading{Mode: mode}, Evaluators: e}
	}
	passing := checkThat("a", eval.Pass)
	toneOnly := policy.Default().Override(policy.Policy{RequiredDimensions: map[eval.Category][]string{eval.Adversarial: {"tone"}, eval.Negative: {}}})
	for name, test := range map[string]struct {
		c     eval.Case
		needs eval.Needs
		// labelled is whether it gates with only its judges.
		gates, labelled bool
	}{
		"nothing":                  {eval.Case{}, 0, false, false},
		"a check":                  {with("", passing), 0, true, false},
		"a reported judge":         {with("", judgeThat("a", eval.Pass).WithSeverity(eval.Report)), eval.NeedsJudge, false, false},
		"embeddings":               {with("", eval.Evaluator{Needs: eval.NeedsEmbeddings}), eval.NeedsEmbeddings, true, true},
		"a category":               {eval.Case{Category: eval.Positive}, eval.NeedsJudge, true, true},
		"no dimension that gates":  {eval.Case{Category: eval.Adversarial}, eval.NeedsJudge, false, false},
		"no dimension at all":      {eval.Case{Category: eval.Negative}, 0, true, false},
		"the agent mode":           {with(eval.Agent), eval.NeedsJudge, true, true},
		"the hybrid mode, no rule": {with(eval.Hybrid), eval.NeedsJudge, false, true},
	} {
		p := grade.New(toneOnly, nil).For(&test.c, nil, nil)
		if labelled := p.JudgesOnly().Gates(); p.Needs() != test.needs || p.Gates() != test.gates || labelled != test.labelled {
			t.Errorf("%s: Needs is %v and Gates %v, or %v with only judges", name, p.Needs(), p.Gates(), labelled)
		}
	}
}

func TestCheckHoldsEachRuleToItsOwnCase(t *testing.T) {
	picky := checkThat("picky", eval.Pass)
	picky.Validate = func(c eval.Case) error { return errors.New("not for " + c.Input) }
	c := &eval.Case{Input: "the whole", Category: eval.Positive, Evaluators: []eval.Evaluator{picky, {Name: "empty"}}}
	steps := []drive.Step{{Name: "turn 1", Case: eval.Case{Input: "the turn", Evaluators: []eval.Evaluator{picky}}}}
	errs := graderWith().For(c, nil, steps).Check(c, steps)
	testkit.ErrorContains(t, errors.Join(errs...), "turn 1: picky: not for the turn\npicky: not for the whole\nempty: it has no Run function")
	if len(errs) != 3 {
		t.Errorf("got %v", errs)
	}
}
