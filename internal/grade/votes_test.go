package grade_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

var askedOfAll = eval.Case{Evaluators: []eval.Evaluator{judge.Prompt("Is it right?"), checkThat("check", eval.Pass)}}

func TestAMajorityDecidesAsSoonAsItIsCertain(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		scores := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 1, 0.7, 0}), 2, 7).Draw(rt, "scores")
		// wins reports whether the case passes, given the first n votes and that all the rest go one way.
		wins := func(n int, restAreFor bool) bool {
			votes := 0
			for i, score := range scores {
				if i < n && score == 1 || i >= n && restAreFor {
					votes++
				}
			}
			return votes > len(scores)/2
		}
		needed := 1
		for wins(needed, true) != wins(needed, false) {
			needed++
		}

		var steps []llm.Model
		for _, score := range scores {
			steps = append(steps, judgefake.Score(score))
		}
		script := judgefake.Script(steps...)
		r := gradeCase(t, graderWith(slices.Repeat([]llm.Model{script}, len(scores))...), askedOfAll)
		if (r.Outcome == policy.Pass) != wins(len(scores), false) || r.Outcome.Blocks() {
			rt.Fatalf("got %v", r.Outcome)
		}
		if calls, votes := len(script.Requests()), len(r.Scores[0].Votes); calls != needed || votes != needed {
			rt.Fatalf("got %d calls and %d votes, want %d", calls, votes, needed)
		}
	})
}

func TestVotesAreShownForJudgesAlone(t *testing.T) {
	r := gradeCase(t, graderWith(judgefake.Score(1), judgefake.Score(0.25)), askedOfAll)
	if got := fmt.Sprint(r.Scores[0].Votes, r.Scores[1].Votes); got != "[{m1 pass 1} {m2 fail 0.25}] []" {
		t.Errorf("got %s", got)
	}
	testkit.Contains(t, r.Reason(), "(votes: 1 for, 1 against)")
}

func TestAVoterWithNoVerdictIsNotOutvoted(t *testing.T) {
	r := gradeCase(t, graderWith(judgefake.Score(1), judgefake.Reply("Looks fine."), judgefake.Score(1)), askedOfAll)
	if r.Outcome != policy.Invalid {
		t.Errorf("got %v", r.Outcome)
	}
	testkit.Contains(t, r.Reason(), "vote 2, of m2:", "unusable reply")
}

func TestRatingsAreThoseOfTheDecidingVote(t *testing.T) {
	c := eval.Case{Category: eval.Positive}
	if r := gradeCase(t, graderWith(judgefake.Score(5), judgefake.Score(1), judgefake.Score(2)), c); r.Outcome != policy.Miss || r.Ratings["grounding"] != 2 {
		t.Errorf("got %v with %v", r.Outcome, r.Ratings)
	}
	if r := gradeCase(t, graderWith(judgefake.Score(5), judgefake.Reply("")), c); r.Ratings != nil {
		t.Errorf("a vote that broke left the ratings %v", r.Ratings)
	}
}

func TestJudgeName(t *testing.T) {
	a, b := llm.Config{Model: "openai:a"}, llm.Config{Model: "gemini:b"}
	for want, voters := range map[string][]grade.Voter{
		"":                      nil,
		"openai:a":              {{Config: a}},
		"openai:a ×2, gemini:b": {{Config: a}, {Config: b}, {Config: a, Sample: 1}},
	} {
		if got := (&grade.Models{Voters: voters}).JudgeName(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
