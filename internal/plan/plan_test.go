package plan_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// The keys of a case that is ready to grade, by a check or by the judge.
const (
	byCheck = "output: x, rubric: {mustMention: x}"
	byJudge = "output: x, evaluators: [{type: llm_judge, prompt: Is it right?}]"
	standIn = "judge: fake:offline"
)

// A project is a suite in s.yaml, with its header on line 1 and its cases from line 3.
type project struct {
	header   string
	cases    []string
	baseline string
	run      settings.Run
	code     settings.Code
	options  plan.Options
}

func withCases(header string, cases ...string) project { return project{header: header, cases: cases} }

func (p project) load(t *testing.T) (*plan.Suite, error) {
	files := testkit.Files{}
	if p.cases != nil {
		p.code.Dataset, files["s.yaml"] = "s.yaml", p.header+"\ncases:\n- {"+strings.Join(p.cases, "}\n- {")+"}"
	}
	if p.baseline != "" {
		files[report.BaselinePath("s")] = `{"version": 1, "cases": {` + p.baseline + `}}`
	}
	if p.run.Mode == "" {
		p.run.Mode = replay.Replay
	}
	return plan.Load(p.run, files.Dir(t), p.code, p.options)
}

func (p project) suite(t *testing.T) *plan.Suite {
	t.Helper()
	s, err := p.load(t)
	testkit.Must(t, err)
	t.Cleanup(s.Close)
	return s
}

func goCase(c eval.Case) project {
	c.ID, c.Output, c.Rubric.MustMention = "a", new(eval.Output), []string{"x"}
	return project{code: settings.Code{Cases: []eval.Case{c}}}
}

func TestLoadRefuses(t *testing.T) {
	unpriced := withCases("judge: fake:offline\npolicy: {budget: {usd: 1}}", byJudge)
	unpriced.run.Mode = replay.Update
	masked := withCases(`redact: ['\d+']`+"\npolicy: {fail_on_regression: any}", "id: a1, "+byCheck)
	masked.baseline = `"a[redacted]": {"outcome": "pass"}`
	for want, p := range map[string]project{
		`s.yaml:4: the id "a" is also used at s.yaml:3`:         withCases("", "id: a, "+byCheck, "id: a, "+byCheck),
		`s.yaml:4: the ids "A" and "a" (s.yaml:3) would share`:  withCases("", "id: a, "+byCheck, "id: A, "+byCheck),
		`"maybe" is not one of`:                                 goCase(eval.Case{Label: "maybe"}),
		`s.yaml:3: case "a": nothing gates it`:                  withCases("", "id: a, output: x, evaluators: [{type: is_json, severity: report}]"),
		`s.yaml:3: case "a": there is nothing to grade`:         withCases("", "id: a, rubric: {mustMention: x}"),
		`s.yaml:4: case "b" needs a judge, and none is named`:   withCases("", "id: a, "+byCheck, "id: b, "+byJudge, "id: c, "+byJudge),
		`s.yaml:3: case "a" needs an embedding model`:           withCases("", "id: a, output: x, evaluators: [{type: similar, value: x}]"),
		"s.yaml:1: judge: samples is 1001; want 1 to 1000":      withCases("judge: {model: 'fake:offline', samples: 1001}", byJudge),
		"s.yaml:1: target: give it one of":                      withCases("target: {timeout: 1s}", byCheck),
		"the agent mode needs a goal or criteria":               withCases(standIn, "evaluator: agent, "+byCheck),
		"it has 1001 trials; want 1 to 1000":                    withCases("trials: 1001", byCheck),
		"3 of its 2 trials must pass, so it never could":        withCases("", "trials: {count: 2, pass: 3}, "+byCheck),
		"it has 2 outputs for 3 trials":                         withCases("", "trials: 3, outputs: [x, y], rubric: {mustMention: x}"),
		"it has outputs, and an output":                         withCases("", "outputs: [x], "+byCheck),
		"it has a label, and no judge grades it":                withCases("", "label: pass, "+byCheck),
		"a label is a person's verdict on one ready output":     withCases(standIn, "label: pass, category: positive"),
		"a labelled case tests the judge as it is set up":       withCases(standIn, "label: pass, trials: 2, "+byJudge),
		`Suite.Cases[0]: case "a": "neutral" is not one of`:     goCase(eval.Case{Category: "neutral"}),
		`Suite.Cases[0]: case "a": max_messages is negative`:    goCase(eval.Case{Grading: eval.Grading{MaxMessages: -1}}),
		`Suite.Cases[0]: case "a": own: it has no Run function`: goCase(eval.Case{Evaluators: []eval.Evaluator{{Name: "own"}}}),
		"has no price": unpriced,
		`s.baseline.json: the id "a[redacted]" is masked, so it cannot`: masked,
	} {
		t.Run(want, func(t *testing.T) {
			_, err := p.load(t)
			testkit.ErrorContains(t, err, want)
		})
	}
}

func TestOptionsExcuseOnlyWhatIsToCome(t *testing.T) {
	const noOutput = "rubric: {mustMention: x}"
	for name, test := range map[string]struct {
		cases   []string
		options plan.Options
		ok      bool
	}{
		"a target":                 {[]string{noOutput}, plan.Options{TargetToCome: true}, true},
		"one output of two":        {[]string{"id: a, " + noOutput, byCheck}, plan.Options{TargetToCome: true}, false},
		"a judge, with no Go test": {[]string{byJudge}, plan.Options{TargetToCome: true}, false},
		"all that Go can give":     {[]string{"id: bare", byJudge}, plan.Options{CodeToCome: true}, true},
		"a repeated id":            {[]string{"id: a", "id: a"}, plan.Options{CodeToCome: true}, false},
	} {
		if _, err := (project{cases: test.cases, options: test.options}).load(t); (err == nil) != test.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLoadFillsInACasesDefaults(t *testing.T) {
	s := withCases(standIn+"\ntrials: 3", "goal: Book it., "+byCheck, "outputs: [x, y], rubric: {mustMention: x}", "label: pass, "+byJudge).suite(t)
	var trials []int
	for _, c := range s.Cases {
		trials = append(trials, c.Trials.Count)
	}
	if !slices.Equal(trials, []int{3, 2, 1}) || s.Cases[0].Input != "Book it." {
		t.Errorf("the trials are %v, and the scenario's input is %q", trials, s.Cases[0].Input)
	}
}

func TestWhichAppAnswers(t *testing.T) {
	const service = "target: {http: 'http://app.test'}"
	inGo := func(context.Context, eval.Case) (eval.Output, error) { return eval.Output{}, nil }
	for _, test := range []struct {
		header, c string
		goTarget  bool
		want      string
	}{
		{"", byCheck, false, "none"},
		{service, byCheck, false, "the header's"},
		{service, byCheck, true, "Go's"},
		{"target: none", byCheck, true, "none"},
		{standIn, "label: pass, " + byJudge, true, "none"},
	} {
		p := withCases(test.header, test.c)
		if test.goTarget {
			p.code.Target = inGo
		}
		s, got := p.suite(t), "Go's"
		if s.Compile(s.Cases[0]).Drive.App == nil {
			got = "none"
		} else if s.HasService() {
			got = "the header's"
		}
		if got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestCompile(t *testing.T) {
	s := withCases(standIn+"\ntarget: {http: 'http://app.test', timeout: 5s}\npolicy: {request_timeout: 1s, mutate: true}", byCheck, "label: pass, "+byJudge).suite(t)
	ofApp, labelled := s.Compile(s.Cases[0]), s.Compile(s.Cases[1])
	if ofApp.Timeout != 6*time.Second || !ofApp.Mutate || labelled.Mutate {
		t.Errorf("the timeout is %v; Mutate is %v, and %v with a label", ofApp.Timeout, ofApp.Mutate, labelled.Mutate)
	}
}

func TestJudgeIsLoadedOnlyIfACaseNeedsIt(t *testing.T) {
	const panel = "judge: [{model: 'fake:offline', samples: 2}, 'fake:offline']"
	var samples []int
	for _, v := range withCases(panel, byJudge).suite(t).Grader.Voters {
		samples = append(samples, v.Sample)
	}
	// Two voters with one number would share a recording, and so always agree.
	if !slices.Equal(samples, []int{0, 1, 2}) {
		t.Errorf("the voters' samples are %v", samples)
	}
	if voters := withCases(panel, byCheck).suite(t).Grader.Voters; voters != nil {
		t.Errorf("with no judged case, got %v", voters)
	}
}

func TestNotes(t *testing.T) {
	categories := func(positive int) project {
		p := withCases(standIn, "id: n, category: negative, output: x")
		for i := range positive {
			p.cases = append(p.cases, fmt.Sprintf("id: p%d, category: positive, output: x", i))
		}
		return p
	}
	notes := func(p project) string { return strings.Join(p.suite(t).Notes, "\n") }
	testkit.Contains(t, notes(categories(5)), "only 1 of 6 categorised cases are negative", "the judge is a stand-in")
	testkit.Lacks(t, notes(categories(4)), "negative")
	testkit.Contains(t, notes(withCases("embeddings: fake:offline", "output: x, evaluators: [{type: similar, value: x}]")), "the embedding model is a stand-in")
}

func TestBaselineIsComparedWithTheAppsCases(t *testing.T) {
	p := withCases(standIn, "id: kept, "+byCheck, "id: labelled, label: pass, "+byJudge)
	p.baseline = `"kept": {"outcome": "miss"}, "labelled": {"outcome": "pass"}, "gone": {"outcome": "pass"}`
	if s := p.suite(t); s.Baseline["kept"].Outcome != policy.Miss || !slices.Equal(s.Comparison.Removed, []string{"gone", "labelled"}) {
		t.Errorf("got %v and %+v", s.Baseline, s.Comparison)
	}
}

func TestALabelledCaseCountsWhetherTheJudgeAgrees(t *testing.T) {
	scores := []eval.Score{{Verdict: eval.Pass, Value: 0.9}, {Verdict: eval.Fail, Value: 0.4}, {Verdict: eval.Skipped}, {Verdict: eval.Fail, Severity: eval.Report}}
	for _, test := range []struct {
		keys         string
		graded, want policy.Outcome
		reason       string
	}{
		{"label: pass", policy.Pass, policy.Pass, ""},
		{"label: fail", policy.Miss, policy.Pass, ""},
		{"label: fail", policy.Pass, policy.Miss, "a false pass"},
		{"label: pass", policy.Critical, policy.Miss, "a false fail"},
		{"label: fail, critical: true", policy.Pass, policy.Critical, "a false pass"},
		{"label: fail", policy.Invalid, policy.Invalid, "as graded"},
		{"id: unlabelled", policy.Miss, policy.Miss, "as graded"},
	} {
		s := withCases(standIn, test.keys+", "+byJudge).suite(t)
		c, result := s.Compile(s.Cases[0]), &report.Case{Summary: report.Summary{Reason: "as graded"}}
		result.SetOutcome(test.graded)
		c.ApplyLabel(result, scores)
		if reason, _, _ := strings.Cut(result.Reason, ":"); result.Outcome() != test.want || reason != test.reason {
			t.Errorf("%+v: got %v, %q", test, result.Outcome(), result.Reason)
		}
		if score := result.JudgeScore; (score == nil) != (test.reason == "as graded") || score != nil && *score != 0.4 {
			t.Errorf("%+v: the judge's score is not the lowest that gates", test)
		}
	}
}

func TestEveryCaseFallsToOneShard(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		id, count := rapid.String().Draw(rt, "id"), rapid.IntRange(1, 40).Draw(rt, "count")
		owners := 0
		for i := range count {
			s := plan.Suite{Suite: &settings.Suite{Run: settings.Run{Shard: &report.Shard{Index: i + 1, Count: count}}}}
			if s.Owns(id) {
				owners++
			}
		}
		if owners != 1 {
			rt.Fatalf("%d shards own it", owners)
		}
	})
}

func TestShardsShareADigestOnlyIfTheyRanTheSameSuite(t *testing.T) {
	digest := func(change func(*project)) string {
		p := withCases("", "id: a, "+byCheck)
		p.run.Shard = &report.Shard{Index: 1, Count: 2}
		change(&p)
		s := p.suite(t)
		if p.run.Shard.Digest != "" || s.Shard.Cases != len(s.Cases) {
			t.Errorf("the run's shard is %#v, and the suite's %#v", p.run.Shard, s.Shard)
		}
		return s.Shard.Digest
	}
	first := digest(func(*project) {})
	if second := digest(func(p *project) { p.run.Shard.Index = 2 }); second != first {
		t.Errorf("two shards of one suite have %s and %s", first, second)
	}
	for name, change := range map[string]func(*project){
		"the dataset":  func(p *project) { p.cases[0] += ", input: new" },
		"the filter":   func(p *project) { p.run.Filter[1] = "smoke" },
		"the baseline": func(p *project) { p.baseline = `"a": {"outcome": "pass"}` },
		"Go's trials":  func(p *project) { p.code.Trials.Count = 2 },
		"Go's cases":   func(p *project) { p.code = goCase(eval.Case{}).code },
	} {
		if digest(change) == first {
			t.Errorf("a change to %s leaves the digest as it was", name)
		}
	}
}

func TestSwapIsAnAnswerToAnotherQuestion(t *testing.T) {
	unfit := []string{
		"id: a, input: same, " + byCheck,
		"id: twin, input: same, " + byCheck,
		"id: declines, input: b, category: negative, output: x",
		"id: redirects, input: c, category: adversarial, output: x",
		"id: labelled, input: d, label: pass, " + byJudge,
		"id: talks, turns: [{input: e, " + byCheck + "}]",
	}
	const header = standIn + "\npolicy: {mutate: true}"
	s := withCases(header, unfit...).suite(t)
	if got := s.SwapFor(s.Cases[0]); got != nil {
		t.Errorf("got %s, want none", got.ID)
	}
	s = withCases(header, append(unfit, "id: fit, input: f, "+byCheck)...).suite(t)
	if got := s.SwapFor(s.Cases[0]); got == nil || got.ID != "fit" {
		t.Errorf("got %+v, want the case fit", got)
	}
}
