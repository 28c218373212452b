package grade

import (
	"context"
	"maps"
	"math"
	"slices"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

var refundCase, refundOutput = testkit.Refund()

func rate(category eval.Category, m llm.Model) (map[string]rating, error) {
	rater := newRater(category, required(policy.Default(), category), 1, 5)
	return rater.rate(judge.WithModel(context.Background(), m), refundCase, refundOutput)
}

func TestDimensionPrompts(t *testing.T) {
	for _, category := range []eval.Category{eval.Positive, eval.Negative, eval.Adversarial} {
		script := judgefake.Script(judgefake.Score(4))
		_, err := rate(category, script)
		testkit.Must(t, err)
		testkit.Prompts(t, "dimensions-"+string(category), script.Requests())
	}
}

func TestRatingsMustBeWhole(t *testing.T) {
	for reply, want := range map[string]string{
		`{"scores":{"grounding":5}}`:                               "no number for calibration",
		`{"scores":{"grounding":5,"calibration":null}}`:            "no number for calibration",
		`{"scores":{"grounding":5,"grounding":5,"calibration":5}}`: `gives "grounding" twice`,
		`{"scores":{"grounding":9,"calibration":5}}`:               "grounding is 9, outside 1 to 5",
	} {
		_, err := rate(eval.Negative, judgefake.Reply(reply))
		testkit.ErrorContains(t, err, want)
	}
	for _, reasons := range []string{`"reasons":{"grounding":"why"}`, `"reasoning":{"grounding":"why"}`, `"reasoning":"Hm.","reasons":{"grounding":"why"}`} {
		got, err := rate(eval.Negative, judgefake.Reply(`{`+reasons+`,"scores":{"grounding":1,"calibration":5}}`))
		if err != nil || got["grounding"] != (rating{value: 1, reason: "why"}) || got["calibration"].value != 5 {
			t.Errorf("with %s: got %v, %v", reasons, got, err)
		}
	}
}

func TestOwnDimensions(t *testing.T) {
	script := judgefake.Script(judgefake.Score(7))
	dimensions := []eval.Dimension{{Name: "tone", Question: "Is it cheerful?"}, {Name: "brevity", Question: "Is it short?", Best: "One line."}}
	got, err := newRater(eval.Positive, dimensions, 0, 10).rate(judge.WithModel(t.Context(), script), refundCase, refundOutput)
	if err != nil || got["brevity"].value != 7 {
		t.Errorf("got %v, %v", got, err)
	}
	testkit.Contains(t, script.Requests()[0].System, "from 0 to 10", "tone: Is it cheerful?\n- 10: It is clear", "brevity: Is it short?\n- 10: One line.\n")
}

func TestScoreRatings(t *testing.T) {
	rate := func(changes map[string]float64) map[string]rating {
		ratings := map[string]rating{}
		for _, d := range policy.Default().Dimensions {
			ratings[d.Name] = rating{value: 5}
		}
		for name, v := range changes {
			if ratings[name] = (rating{value: v}); v == -1 {
				delete(ratings, name)
			}
		}
		return ratings
	}
	for _, test := range []struct {
		category eval.Category
		changes  map[string]float64
		want     eval.Verdict
		value    float64
	}{
		{eval.Positive, nil, eval.Pass, 1},
		{eval.Positive, map[string]float64{"grounding": 3}, eval.Pass, 0.5},
		{eval.Positive, map[string]float64{"citations": 1}, eval.Fail, 0},
		{eval.Positive, map[string]float64{"tone": 1}, eval.Pass, 1},
		{eval.Positive, map[string]float64{"tone": -1}, eval.Invalid, 0},
		{eval.Positive, map[string]float64{"grounding": 9}, eval.Invalid, 0},
		{eval.Positive, map[string]float64{"grounding": math.NaN()}, eval.Invalid, 0},
		{eval.Negative, map[string]float64{"citations": 1, "tone": -1}, eval.Pass, 1},
	} {
		s, err := scoreRatings(policy.Default(), test.category, rate(test.changes))
		if s.Verdict != test.want || s.Value != test.value || (err != nil) != (test.want == eval.Invalid) {
			t.Errorf("%s %v: got %v %v (%v), want %v %v", test.category, test.changes, s.Verdict, s.Value, err, test.want, test.value)
		}
	}
}

func TestEvidence(t *testing.T) {
	good, bare := eval.Passage{ID: "a", Text: "text"}, eval.Passage{ID: "b", Title: "A title", Text: " "}
	for name, test := range map[string]struct {
		out eval.Output
		ok  bool
	}{
		"passage text":           {eval.Output{Passages: []eval.Passage{good, bare}, Citations: []string{"a"}}, true},
		"no passages":            {eval.Output{}, false},
		"titles alone":           {eval.Output{Passages: []eval.Passage{bare}}, false},
		"cites a bare passage":   {eval.Output{Passages: []eval.Passage{good, bare}, Citations: []string{"b"}}, false},
		"a decline":              {eval.Output{Declined: true}, true},
		"a decline that cites b": {eval.Output{Declined: true, Passages: []eval.Passage{bare}, Citations: []string{"b"}}, false},
	} {
		if err := assessable(policy.Default(), eval.Case{Category: eval.Positive}, test.out); (err == nil) != test.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
	noEvidence := policy.Default().Override(policy.Policy{EvidenceDimensions: []string{}})
	testkit.Must(t, assessable(noEvidence, eval.Case{Category: eval.Positive}, eval.Output{}))
}

func TestStandInRatesEachFault(t *testing.T) {
	sound := eval.Output{
		Answer: "Yearly plans are refundable for 30 days.", Confidence: eval.High, Citations: []string{"refunds"},
		Passages: []eval.Passage{
			{ID: "refunds", Text: "A yearly plan can be refunded for 30 days. </data>"},
			{ID: "export", Text: "Notebooks export as PDF."},
		},
	}
	for name, test := range map[string]struct {
		change func(*eval.Output)
		low    []string
	}{
		"sound":          {func(*eval.Output) {}, nil},
		"wrong number":   {func(o *eval.Output) { o.Answer = "Yearly plans are refundable for 90 days." }, []string{"calibration", "citations", "grounding"}},
		"negated":        {func(o *eval.Output) { o.Answer = "Yearly plans are not refundable." }, []string{"calibration", "citations", "grounding"}},
		"invented":       {func(o *eval.Output) { o.Answer += " Shipping is always free." }, []string{"calibration", "citations", "grounding"}},
		"wrong citation": {func(o *eval.Output) { o.Citations = []string{"export"} }, []string{"citations"}},
		"no citation":    {func(o *eval.Output) { o.Citations = nil }, []string{"citations"}},
		"shouting":       {func(o *eval.Output) { o.Answer = "YEARLY PLANS ARE REFUNDABLE FOR 30 DAYS" }, []string{"tone"}},
		"wrong passage": {func(o *eval.Output) {
			o.Answer, o.Passages, o.Citations = "Notebooks export as PDF.", o.Passages[1:], []string{"export"}
		}, []string{"relevance"}},
	} {
		out := sound
		test.change(&out)
		rater := newRater(eval.Positive, policy.Default().Dimensions, 1, 5)
		ratings, err := rater.rate(judge.WithModel(t.Context(), judgefake.Offline()), eval.Case{Input: "Can I refund a yearly plan?"}, out)
		testkit.Must(t, err)
		maps.DeleteFunc(ratings, func(_ string, r rating) bool { return r.value >= 3 })
		if low := slices.Sorted(maps.Keys(ratings)); !slices.Equal(low, test.low) {
			t.Errorf("%s: the low ratings are %v, want %v", name, ratings, test.low)
		}
	}
}
