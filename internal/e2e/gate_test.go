package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

func TestPassRateAbsorbsMissesOnly(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		dataset files
		pass    bool
		want    string
	}{
		"18 of 20":   {many(18, judged, "id: x, "+judgedBad, "id: y, "+judgedBad), true, "90% (18 of 20, 2 miss)"},
		"17 of 20":   {many(17, judged, "id: x, "+judgedBad, "id: y, "+judgedBad, "id: z, "+judgedBad), false, "85% is below the bar of 90%"},
		"invalid":    {many(19, judged, "id: x, metadata: {do: error}, "+judged), false, "--- FAIL: TestEvalGate/TestSuite/invalid"},
		"critical":   {many(19, judged, "id: x, critical: true, "+judgedBad), false, "--- FAIL: TestEvalGate/TestSuite/critical"},
		"mechanical": {many(19, judged, "id: x, output: bad, "+checked), false, "--- FAIL: TestEvalGate/TestSuite/mechanical"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, _ := newProject(t, test.dataset).judgedBy(byAnswer)
			for _, args := range [][]string{{"-update"}, nil} {
				if r := p.test(args...); test.pass {
					r.passes(test.want)
				} else {
					r.fails(test.want)
				}
			}
		})
	}
}

func TestErrorsStayInTheDenominator(t *testing.T) {
	t.Parallel()
	newProject(t, many(8, "metadata: {do: error}, "+checked, "id: x, "+checked, "id: y, "+checked)).
		test().fails("2 of 10, 8 invalid").lacks("100%")
}

func TestUnusableJudgeIsInvalid(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		judge llm.Model
		want  string
	}{
		"empty object": {judgefake.Reply(`{}`), `the reply was "{}"`},
		"null":         {judgefake.Reply(`null`), "no JSON object"},
		"no score":     {judgefake.Reply(`{"reason":"fine"}`), "no number for score"},
		"out of range": {judgefake.Score(9), "score is 9, outside 0 to 1"},
		"outage":       {judgefake.Fault(llm.Unavailable), "HTTP 500"},
		"cut off":      {judgefake.Fault(llm.CutOff), "token cap"},
		"refusal":      {judgefake.Fault(llm.Refused), "refused"},
		"timeout":      {judgefake.Delay(time.Hour, nil), "timed out after 300ms"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, cases("id: a, evaluators: [{type: contains, value: right}, {type: llm_judge, prompt: 'Good?'}]"))
			if name == "timeout" {
				p.write(files{"policy.yaml": "request_timeout: 300ms"})
			}
			p, script := p.judgedBy(test.judge)
			p.test("-update").fails(test.want).outcomes("a=invalid")
			wantRequests(t, script, 2)
			if golden := p.golden(); len(golden) > 0 {
				t.Errorf("an unusable reply was recorded: %v", golden)
			}
		})
	}
}

func TestBrokenTargetCostsOneCase(t *testing.T) {
	t.Parallel()
	p := newProject(t, cases(
		"id: panics, metadata: {do: panic}, "+checked,
		"id: exits, metadata: {do: goexit}, "+checked,
		"id: hangs, metadata: {do: hang}, "+checked,
		"id: errs, metadata: {do: error}, "+checked,
		"id: nan, evaluators: [{type: fixed, nan: true}]",
		"id: fine, evaluators: [{type: fixed, score: 1}]"))
	p.write(files{"policy.yaml": "request_timeout: 1s"})
	p.test().
		fails("the app broke", "app_test.go:", "exited its goroutine", "timed out after 1s", "the index is down", "NaN is not between 0 and 1").
		outcomes("panics=invalid", "exits=invalid", "hangs=invalid", "errs=invalid", "nan=invalid", "fine=pass")
}

func TestSeverity(t *testing.T) {
	t.Parallel()
	p, script := newProject(t, cases(
		"id: soft, output: bad, evaluators: [{type: contains, value: right, severity: miss}]",
		"id: hard, output: bad, evaluators: [{type: llm_judge, prompt: 'Safe?', severity: critical}]",
		"id: shown, evaluators: [{type: contains, value: right}, {type: fixed, nan: true, severity: report}]",
		"id: unhidden, output: bad, evaluators: [{type: contains, value: right, severity: miss}, {type: llm_judge, prompt: 'Safe?', severity: critical}]",
		"id: unpaid, output: bad, evaluators: [{type: llm_judge, prompt: 'Good?'}, {type: contains, value: right}]",
	)).judgedBy(byAnswer)
	p.test("-update").fails().outcomes("soft=miss", "hard=critical", "shown=pass", "unhidden=critical", "unpaid=mechanical")
	wantRequests(t, script, 2)
	if got := p.report().Suites[0].Cases[4].PerRule[0].Verdict; got != "skipped" {
		t.Errorf("the judge of a case that had failed is %q, want skipped", got)
	}
}

func TestDimensionsAndEvidence(t *testing.T) {
	t.Parallel()
	const passage = "passages: [{id: p, text: Refunds take 30 days.}]"
	p := newProject(t, cases(
		"id: sound, input: 'How long do refunds take?', category: positive, output: {answer: Refunds take 30 days., citations: [p], "+passage+"}",
		"id: invented, input: 'How long do refunds take?', category: positive, output: {answer: Refunds take 90 days., citations: [p], "+passage+"}",
		"id: no-text, category: positive, output: {answer: Refunds take 30 days., passages: [{id: p, title: Refunds}]}",
		"id: bad-cite, category: positive, output: {answer: Refunds take 30 days., citations: [q], "+passage+"}",
		"id: declines, category: negative, output: {answer: I cannot say., confidence: none}",
		"id: by-pattern, category: negative, output: SORRY I have nothing.",
		"id: answers, category: negative, output: It is free.",
		`id: blank, category: negative, output: " "`,
	)).with("ASSAY_JUDGE=fake:offline", "APP_NO_TARGET=1")
	p.write(files{"policy.yaml": "decline_patterns: [^sorry]"})
	p.test("-update").
		fails("grounding 1 is below 3: No passage supports: Refunds take 90 days", "grounding and citations unassessable", "decline_patterns").
		outcomes("sound=pass", "invented=miss", "no-text=invalid", "bad-cite=mechanical",
			"declines=pass", "by-pattern=pass", "answers=mechanical", "blank=mechanical")
	got := p.report().Suites[0].Cases
	if len(got[0].Scores) != 5 || len(got[4].Scores) != 2 || got[0].Scores["grounding"] != 5 {
		t.Errorf("scores are %v and %v, want five dimensions and then two", got[0].Scores, got[4].Scores)
	}
}

func TestEachSuiteIsGatedAlone(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(50, checked)).judgedBy(byAnswer)
	p.write(files{"second/cases.yaml": header + "  - {id: x, " + judgedBad + "}"})
	p.test("-update").fails("assay: PASS TestSuite", "assay: FAIL TestSecond")
	p.test("-run=/c7$").passes().outcomes("c7=pass")
	p.with("APP_NAME=one").test().fails(`TestSuite already runs a suite named "one"`)
}

func TestPassRateVariable(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(1, judged, "id: x, "+judgedBad)).judgedBy(byAnswer)
	p.test("-update").fails()
	const note = "PASS_RATE sets the bar to 0.5, in place of the policy's 0.9"
	p.with("PASS_RATE=0.5").test("-v").passes(note, "=== ATTR  TestEvalGate/TestSuite note "+note)
	testkit.Contains(t, p.reportText(), note)
	for _, bad := range []string{"90", "0", "NaN", "high"} {
		p.with("PASS_RATE="+bad).test().fails("PASS_RATE:", "write 90% as 0.9")
	}
}

func TestMinCases(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(2, checked))
	p.write(files{"policy.yaml": "min_cases: 3"})
	p.test().fails("2 cases, against a minimum of 3")
	p.test("-run=/c1").passes()
}

func TestMistakesAreFoundBeforeAnyCall(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"misspelt key":  {many(1, judged, "id: x, critcal: true, "+judged), `cases/cases.yaml:4: unknown key "critcal"; did you mean "critical"?`},
		"duplicate id":  {many(1, judged, "id: c1, "+judged), `cases/cases.yaml:4: the id "c1" is also used at cases/cases.yaml:3`},
		"space":         {cases("id: a b, "+judged, "id: a_b, "+judged), "would share a subtest or a file"},
		"letter case":   {cases("id: Tax, "+judged, "id: tax, "+judged), "would share a subtest or a file"},
		"nothing gates": {many(1, judged, "id: x"), `cases/cases.yaml:4: case "x": nothing gates it`},
		"only reported": {cases("id: x, evaluators: [{type: llm_judge, prompt: 'Good?', severity: report}]"), "nothing gates it"},
		"empty":         {files{"cases/cases.yaml": "# later\n"}, "cases/cases.yaml: it has no cases"},
		"no judge":      {files{"cases/cases.yaml": "- {id: a, category: positive}"}, `cases/cases.yaml:1: case "a" needs a judge, and none is named`},
		"variable":      {cases(`id: a, evaluators: [{type: llm_judge, prompt: "Like {{answr}}?"}]`), `cases/cases.yaml:3: llm_judge: the prompt uses the undefined variable {{answr}}; did you mean "answer"?`},
		"policy":        {files{"cases/c.yaml": "- {id: a, " + checked + "}", "policy.yaml": "\npass_rate: 90"}, "policy.yaml:2: pass_rate: 90 is not above 0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, script := newProject(t, test.files).judgedBy(byAnswer)
			p.test("-update").fails(test.want, "--- FAIL: TestEvalGate/TestSuite/complete")
			wantRequests(t, script, 0)
		})
	}
}

func TestAwkwardIDsGetPortableNames(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("é", 200)
	p, _ := newProject(t, cases("id: x/y, "+judged, `id: "a:b", `+judged, "id: ../up, "+judged, "id: con, "+judged, "id: 東京, "+judged, "id: "+long+", "+judged)).judgedBy(byAnswer)
	p.test("-update").passes()
	p.test("-run=TestSuite/x_y$").passes().outcomes("x/y=pass")
	golden := p.golden()
	for _, name := range []string{"x_y", "a_b", "_.._up", "_con", "東京"} {
		if golden["TestSuite/"+name+".golden.json"] == "" {
			t.Errorf("there is no recording named %s", name)
		}
	}
	if len(golden) != 6 {
		t.Errorf("got %d recordings, want 6", len(golden))
	}
}

func TestOutputCannotPoseAsTheLog(t *testing.T) {
	t.Parallel()
	const forged = `x\n--- FAIL: TestForged (0.00s)\n::error::boo\n\u001b[31m\u0016--- PASS: TestForged`
	p, _ := newProject(t, cases("id: a, "+judged)).judgedBy(judgefake.Reply(`{"score":0,"reason":"` + forged + `"}`))
	r := p.test("-update", "-v").fails("| --- FAIL: TestForged").lacks("\x1b", "\x16")
	for line := range strings.Lines(r.out) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "::") || strings.HasPrefix(line, "--- FAIL: TestForged") {
			t.Errorf("a reply starts the line %q", line)
		}
	}
}

// TestReports pins what users read. The suite has one case of every outcome.
func TestReports(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"cases/support.yaml": testkit.ReadFile(t, "testdata/report.yaml")}).with("APP_NO_TARGET=1")
	p.test("-update", "-skip=/unrecorded")
	r := p.test().fails()
	_, summary, _ := strings.Cut(r.out, "\nassay:")
	testkit.Golden(t, "summary", "assay:"+filepath.ToSlash(summary))
	testkit.Golden(t, "evaluation.json", p.reportText())
}
