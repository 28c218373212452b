package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/assay/judgefake"
)

func TestMutation(t *testing.T) {
	t.Parallel()
	const output = "output: {answer: It is 30 days., passages: [{id: p, text: one}, {id: q, text: two}], citations: p, tool_calls: [look]}"
	dataset := func(checks string) files {
		return cases("id: a, input: How long, "+output+", "+checks, "id: b, input: Whom to call, output: Us., rubric: {mustMention: Us., mustNotMention: None}")
	}
	p := newProject(t, dataset(judged))
	live, judge := p.judgedBy(judgefake.Score(1))
	live.test("-update").passes().lacks("mutant")
	own := p.golden()

	p.test("-mutate").passes("number was not measured", "-mutate -update")
	p.write(files{"policy.yaml": "min_caught: 1"})
	p.test("-v").fails("--- FAIL: TestEvalGate/TestSuite/min_caught", "3 of 10 mutants were caught")

	r := live.test("-update").fails(`number survived: "It is 30 days." became "It is 60 days."`, "plea survived")
	asked := len(judge.Requests())
	if kept := p.golden(); len(kept) != 2 || kept["TestSuite/a.golden.json"] != own["TestSuite/a.golden.json"] {
		t.Errorf("got the recordings %v, want the suite's own unchanged and one file of mutants", slices.Collect(maps.Keys(kept)))
	}
	p.assay("run", "cases", "--name=TestSuite", "--case=a").fails("0 of 7 mutants were caught").lacks("not measured")
	live.test("-update").fails()
	wantRequests(t, judge, asked)

	// What the summary suggests catches them all.
	var phrases, evaluators []string
	for _, m := range regexp.MustCompile(`catch it with (rubric: \{mustMention|evaluators): \[(.*)\]`).FindAllStringSubmatch(r.out, -1) {
		if m[1] == "evaluators" {
			evaluators = append(evaluators, m[2])
		} else {
			phrases = append(phrases, m[2])
		}
	}
	p.write(dataset("rubric: {mustMention: [" + strings.Join(phrases, ",") + "]}, evaluators: [" + strings.Join(evaluators, ",") + "]"))
	live.test("-update").passes("100% caught (10 of 10)")
	if left := p.golden(); len(left) != 0 {
		t.Errorf("got the recordings %v, want none now that no judge is asked", slices.Collect(maps.Keys(left)))
	}
}

// llm_judge is not shown citations, so a second opinion on their loss would be noise.
func TestJudgeNoiseCatchesNoMutant(t *testing.T) {
	t.Parallel()
	p := newProject(t, cases("id: a, output: {answer: '[]', passages: [{id: p, text: one}], citations: p}, "+judged))
	live, judge := p.judgedBy(judgefake.Score(1), judgefake.Score(0))
	live.test("-update", "-mutate").passes("drop_citation survived", "0% caught (0 of 1)")
	wantRequests(t, judge, 1)
	p.test("-mutate").passes("drop_citation survived")
}
