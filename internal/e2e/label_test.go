package e2e

import (
	"testing"

	"example.com/assay/judgefake"
)

func TestLabels(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"policy.yaml":      "min_kappa: 0.3",
		"cases/suite.yaml": "judge: openai:mock\n" + judged + "\ncases: [{id: app, input: q}, {file: labels.csv}]",
		// The deterministic check fails on each, and plays no part.
		"cases/labels.csv": "ID,Answer,Label,Must Mention\na,right,Pass,x\nb,right,yes,x\nc,bad,FAIL,x\nd,bad,fail,x\nfooled,subtly wrong,fail,x\nharsh,bad,pass,x\n",
	})
	live, _ := p.judgedBy(byAnswer)
	r := live.test("-update", "-v").passes("1 of 1 passed", "66.7% with 6 labels, kappa 0.33; false passes 33.3%",
		"disagreement: fooled (cases/labels.csv:6)", "it is labelled fail, and the judge passed it", "--- SKIP: TestSuite/harsh")
	if a := r.report().Suites[0].Agreement; a.N != 6 || a.Disagreements[0] != "fooled" {
		t.Errorf("got %+v, want the false pass first", a)
	}
	p.test("-run=TestSuite/app").passes()

	lenient, _ := p.with("ASSAY_JUDGE=openai:lenient").judgedBy(judgefake.Score(1))
	lenient.test().fails("went unmeasured")
	lenient.test("-update", "-v").fails("--- FAIL: TestEvalGate/TestSuite/min_kappa", "kappa 0 is below the bar of 0.3")
}

func TestAgree(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"a.csv":   "\ufeffReview of May\r\n\r\nHuman;The Judge\r\nYes;pass\r\nno;FAIL\r\nno;pass\r\nyes;\r\n",
		"t.csv":   "id,h,j\na,1,1\nb,2,n/a\nTotal,3,1\n",
		"n.jsonl": `{"h": 1, "j": {"score": 1.0}}` + "\n" + `{"h": 1, "j": {"score": "2,5"}}`,
	})
	p.assay("agree", "a.csv", "--human=human", "--judge=the_judge").exits(0, "0.6667", "kappa            0.4000", "1 row with a blank").lacks("pearson")
	p.assay("agree", "n.jsonl", "--human=h", "--judge=j.score", "--json").exits(0, `"accuracy": 0.5`, `"pearson": null`, `"rmse": 1.06`)
	p.assay("agree", "t.csv", "--human=h", "--judge=j", "--json").exits(0, `"n": 2`, `t.csv:3: "n/a" is not a number`)
	p.assay("agree", "a.csv", "--human=humn", "--judge=the judge").exits(2, "a.csv:3", `did you mean "Human"`)
	p.assay("agree", "n.jsonl", "--human=h", "--judge=j").exits(2, "n.jsonl:1: j is a mapping")
	p.assay("agree", "n.jsonl", "--human=h", "--judge=h", "--where=h=7").exits(2, "no row")
}
