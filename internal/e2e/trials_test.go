package e2e

import (
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

func scores(values ...float64) (steps []llm.Model) {
	for _, v := range values {
		steps = append(steps, judgefake.Score(v))
	}
	return steps
}

const inOrder = "concurrency: 1\n"

func TestTrialsHaveTheirOwnRecordings(t *testing.T) {
	t.Parallel()
	dataset := func(trials string) files {
		return files{"cases/cases.yaml": "trials: " + trials + "\n" + header + "- {id: a, input: q, metadata: {do: ask}, " + judged + "}\n"}
	}
	p := newProject(t, dataset("1"))
	p.write(files{"policy.yaml": inOrder})
	url, app := serve(t, judgefake.Reply("first"), judgefake.Reply("bad"), judgefake.Reply("third"))
	live, judge := p.with("APP_URL=" + url).judgedBy(byAnswer)
	live.test("-update").passes()

	p.write(dataset("3"))
	live.test().fails("1 of 3 trials passed, and one that is invalid is never outvoted; in trial 2", "record: ")
	live.test("-update").fails("2 of 3 trials passed, and 3 must; in trial 2", "flaky", "pass^k").outcomes("a=miss")
	wantRequests(t, app, 3) // the first trial was recorded already
	wantRequests(t, judge, 3)

	for trials, verdict := range map[string]string{"{count: 3, pass: any}": "pass", "{count: 3, pass: 2}": "pass", "{count: 3, pass: All}": "fail"} {
		p.write(dataset(trials))
		s := live.test().verdict(verdict, []string{"6 replayed, 0 live"}).report().Suites[0]
		if s.Total != 1 || !slices.Equal(s.PassAtK, []float64{0.666666667, 1, 1}) || !slices.Equal(s.PassHatK, []float64{0.666666667, 0.333333333, 0}) {
			t.Errorf("%s: got %d cases, pass@k %v and pass^k %v", trials, s.Total, s.PassAtK, s.PassHatK)
		}
	}

	p.write(dataset("1"))
	live.test("-update").passes()
	testkit.Lacks(t, p.golden()["TestSuite/a.golden.json"], `"trial"`)
}

func TestBlockingTrialsAreNeverOutvoted(t *testing.T) {
	t.Parallel()
	const anyOf = "trials: {pass: any}, outputs: "
	p, _ := newProject(t, cases(
		"id: noise, "+anyOf+"[bad, right], "+judged,
		"id: check, "+anyOf+"[right, wrong, right], "+checked,
		"id: vital, critical: true, "+anyOf+"[right, bad], "+judged,
		"id: blind, "+anyOf+"[{answer: a, latency_ms: 1}, b], evaluators: [{type: latency, max_ms: 5}]",
	)).judgedBy(byAnswer)
	p.assay("run", "cases", "--update").fails().outcomes("noise=pass", "check=mechanical", "vital=critical", "blind=invalid")
}

func TestTrialMistakes(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]string{
		"output: a, trials: -1":                  "it has -1 trials",
		"output: a, trials: {count: 2, pass: 3}": "3 of its 2 trials must pass",
		"output: a, trials: {pass: most}":        `"most" is not all, any, or a number`,
		"outputs: [a, b], trials: 3":             "2 outputs for 3 trials",
		"outputs: [a, b], output: c":             "keep one",
		"output: a, label: pass":                 "no judge grades it",
		"label: pass":                            "one ready output",
		"output: a, label: great":                `"great" is not one of [pass fail]`,
	} {
		newProject(t, cases("id: a, "+keys+", "+checked)).assay("run", "cases").exits(2, "cases/cases.yaml:3", want)
	}
}

func TestVotesStopWhenCertain(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		judge, verdict, shown string
		scores                []float64
	}{
		"split":      {`{model: "openai:a", samples: 3}`, "pass", "openai:a ×3", []float64{1, 0.2, 0.9}},
		"agreed":     {`{model: "openai:a", samples: 5}`, "pass", "3 replayed", []float64{1, 1, 1}},
		"outvoted":   {`[openai:a, openai:b, openai:c]`, "fail", "(votes: 1 for, 2 against)", []float64{1, 0, 0}},
		"a tie":      {`[openai:a, openai:b]`, "fail", "openai:a, openai:b", []float64{1, 0}},
		"cannot win": {`[{model: "openai:a", samples: 3}, openai:b]`, "fail", "0 for, 2 against", []float64{0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, files{"cases/c.yaml": "judge: " + test.judge + "\ncases: [{id: a, " + judgedRight + "}]"})
			live, judge := p.judgedBy(scores(test.scores...)...)
			live.test("-update").verdict(test.verdict, nil)
			wantRequests(t, judge, len(test.scores))
			p.test().verdict(test.verdict, []string{test.shown})
			if got := strings.Count(p.golden()["TestSuite/a.golden.json"], `"by": "judge"`); got != len(test.scores) {
				t.Errorf("got %d recordings, want %d", got, len(test.scores))
			}
		})
	}
}

func TestABrokenSeatIsNotOutvoted(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"policy.yaml": "max_retries: 0", "cases/c.yaml": "judge: [openai:a, openai:b, openai:c]\ncases: [{id: a, " + judgedRight + "}]"})
	live, _ := p.judgedBy(judgefake.Score(1), judgefake.Reply("{}"), judgefake.Score(1))
	live.test("-update").fails("vote 2, of openai:b: unusable reply").outcomes("a=invalid")
}

func TestFloors(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(19, judgedRight, "id: pay, segment: Card billing, tags: [money], "+judgedBad)).judgedBy(byAnswer)
	p.test("-update").passes("95% interval  75.1% to 99.9%")
	p.write(files{"policy.yaml": "floors: {segments: {card billing: 0.5}, tags: {money: 1}}"})
	p.test("-v").fails("--- FAIL: TestEvalGate/TestSuite/floor.segment.card_billing", "floor.tag.money", "in the segment card billing, 0 of 1 passed")

	p.write(files{"cases/more.yaml": "policy:\n  floors: {tags: {money: 0}}\ncases: [{id: z, " + judgedRight + "}]"})
	p.assay("run", "cases").exits(2, "cases/more.yaml:2: floors: 0 is not above 0")
}
