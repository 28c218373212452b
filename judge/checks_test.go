package judge_test

import (
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
)

func TestCheckPrompts(t *testing.T) {
	for name, e := range map[string]eval.Evaluator{
		"rubric":       judge.Rubric("It gives the refund days.", "It says refunds take time."),
		"correctness":  judge.Correctness(),
		"faithfulness": judge.Faithfulness(),
		"pairwise":     judge.Pairwise(refundOutput.Answer, ""), // both orders are then one prompt
		"aggregator":   check.Composite(judge.Aggregator{}, check.Contains("30")),
	} {
		script := judgefake.Script(judgefake.Offline())
		if s := evaluate(e, script, refundCase, refundOutput); s.Verdict == eval.Invalid || s.Verdict == eval.Fail {
			t.Errorf("%s: got %+v", name, s)
		}
		testkit.Prompts(t, name, script.Requests())
	}
}

func TestListReplies(t *testing.T) {
	rubric := judge.Rubric("First.", "Second.", "Third.")
	const one, two, three = `{"number":1,"met":true}`, `{"number":2,"met":true}`, `{"number":3,"met":false,"reason":"no"}`
	for _, test := range []struct {
		e         eval.Evaluator
		reply     string
		want      eval.Verdict
		reasoning string
	}{
		{rubric, `{"criteria":[` + three + `,` + one + `,` + two + `]}`, eval.Fail, `2 of 3 criteria are met; not met: "Third." (no)`},
		{rubric, `{"criteria":[` + one + `,` + two + `]}`, eval.Invalid, `criterion 3, "Third.", is answered 0 times`},
		{rubric, `{"criteria":[` + one + `,` + one + `,` + three + `]}`, eval.Invalid, `criterion 1, "First.", is answered 2 times`},
		{rubric, `{"criteria":[` + one + `,` + two + `,{"number":3}]}`, eval.Invalid, "has no verdict"},
		{judge.Pairwise("", ""), `{"winner":"a"}`, eval.Borderline, "a tie: the judge's choice changes with the order"},
		{judge.Pairwise("", ""), `{"winner":"both"}`, eval.Invalid, "not one of A, B, tie"},
	} {
		s := evaluate(test.e, judgefake.Reply(test.reply), refundCase, refundOutput)
		if testkit.Contains(t, s.Reasoning, test.reasoning); s.Verdict != test.want {
			t.Errorf("%s: got %v, want %v", test.reply, s.Verdict, test.want)
		}
	}
}

func TestOfflineTellsGoodFromBad(t *testing.T) {
	wrong := refundOutput
	wrong.Answer = "Shipping is free."
	for _, e := range []eval.Evaluator{judge.Rubric("It says refunds take 30 days."), judge.Correctness(), judge.Faithfulness(), judge.Pairwise("Refunds vary.", "It keeps to {{passages}}.")} {
		good, bad := evaluate(e, judgefake.Offline(), refundCase, refundOutput), evaluate(e, judgefake.Offline(), refundCase, wrong)
		if good.Verdict != eval.Pass || bad.Verdict != eval.Fail {
			t.Errorf("%s: got %+v and %+v", e, good, bad)
		}
	}
	if s := evaluate(judge.Faithfulness(), judgefake.Offline(), refundCase, eval.Output{Answer: "Yes."}); s.Verdict != eval.Invalid {
		t.Errorf("with no evidence: got %+v", s)
	}
}
