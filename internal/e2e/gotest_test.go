package e2e

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
)

func TestMainOnlyAddsFailure(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(2, checked))
	p.with("APP_UNIT_FAILS=1").goTest().exits(1, "an ordinary failure", "assay: PASS")
	p.goTest("-run=TestUnit", "-v").exits(0).lacks("TestEvalGate", "assay:")
}

func TestNeverCached(t *testing.T) {
	t.Parallel()
	p, script := newProject(t, many(9, judged, "id: x, "+judgedBad)).judgedBy(byAnswer)
	p.test("-update").passes()
	// The cache passes over any run that reads a file younger than two seconds.
	old := time.Now().Add(-time.Hour)
	testkit.Must(t, filepath.WalkDir(p.dir, func(path string, _ os.DirEntry, _ error) error { return os.Chtimes(path, old, old) }))

	for range 3 {
		p.goTest(".").exits(0).lacks("(cached)")
	}
	testkit.Must(t, os.RemoveAll(filepath.Join(p.dir, ".assay")))
	p.goTest(".").exits(0).outcomes(strings.Fields("c1=pass c2=pass c3=pass c4=pass c5=pass c6=pass c7=pass c8=pass c9=pass x=miss")...)
	p.with("PASS_RATE=1").goTest(".").fails()
	for range 2 {
		p.with("ASSAY_MODE=live").goTest(".").exits(0).lacks("(cached)")
	}
	wantRequests(t, script, 30)
	p.write(files{"policy.yaml": "pass_rate: 0.95"})
	p.goTest(".").fails()
	testkit.Contains(t, testkit.ReadFile(t, filepath.Join(p.dir, ".assay", ".gitignore")), "*")
}

func TestSelection(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(3, checked, "id: x, output: bad, "+checked))
	filtered := func(want bool) {
		t.Helper()
		if got := p.report().Suites[0].Filtered; got != want {
			t.Errorf("filtered is %t, want %t", got, want)
		}
	}
	p.test("-run=TestSuite/c2").passes("filtered", "1 of 1").outcomes("c2=pass")
	filtered(true)
	p.test("-skip=TestSuite/x").passes("3 of 3")
	filtered(true)
	p.test("-run=TestSuite", "-skip=TestEvalGate", "-shuffle=on").fails("--- FAIL: TestEvalGate")
	filtered(false)
	p.test("-run=TestSuite/typo").fails("select no case")
	p.test("-run=^TestEvalGate$/^TestSuite$/^pass_rate$").fails("selects the gate and no case")
}

func TestFailFast(t *testing.T) {
	t.Parallel()
	p := newProject(t, cases("id: a, "+checked, "id: x, output: bad, "+checked, "id: b, "+checked))
	p.write(files{"policy.yaml": "concurrency: 1"})
	p.test("-failfast").fails("filtered", "--- FAIL: TestEvalGate/TestSuite/mechanical").outcomes("a=pass", "x=mechanical")
}

func TestRepetitionsAreGatedApart(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(2, checked))
	r := p.test("-count=3", "-v").passes("2 of 2", "worst of 3 runs")
	if n := strings.Count(r.out, "--- PASS: TestEvalGate "); n != 1 {
		t.Errorf("the gate ran %d times, want once", n)
	}
	p.test("-cpu=1,2").passes("2 of 2")

	// Taken together, 19 of 20 would pass.
	p.write(many(9, checked, "id: x, metadata: {do: fail-second-time}, evaluators: [{type: contains, value: right, severity: miss}]"))
	p.with("PASS_RATE=0.95").test("-count=2").fails("9 of 10", "worst of 2 runs")
}

func TestTimeoutEndsWithAReport(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(5, judged)).judgedBy(byAnswer, byAnswer, judgefake.Delay(time.Hour, nil))
	p.write(files{"policy.yaml": "concurrency: 1"})
	p.test("-update", "-timeout=4s").fails("-timeout was about to pass", "2 of 5, 3 invalid").lacks("panic:")
	if golden := p.golden(); len(golden) != 2 {
		t.Errorf("%d recordings survive, want 2", len(golden))
	}
	p, script := p.judgedBy(byAnswer)
	p.test("-update").passes()
	wantRequests(t, script, 3)
}

func TestCrashLeavesNoGreenReport(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(1, checked))
	p.test().passes()
	p.write(many(1, "metadata: {do: exit}, "+checked))
	if got := p.test().exits(3).report().Verdict; got != "incomplete" {
		t.Errorf("the verdict is %q, want incomplete", got)
	}
}

func TestOutFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(1, checked))
	p.write(files{"sub/app_test.go": testkit.ReadFile(t, "testdata/app/app_test.go"), "sub/cases/c.yaml": "- {id: a, " + checked + "}"})
	p.with("ASSAY_OUT=out").goTest("./...").exits(0)
	out := testkit.ReadDir(t, filepath.Join(p.dir, "out"))
	testkit.Contains(t, out["app.test_app/evaluation.json"], `"id":"c1"`)
	testkit.Contains(t, out["app.test_app_sub/evaluation.json"], `"id":"a"`)

	p.write(files{"blocked": ""})
	p.with("ASSAY_OUT=blocked").test().exits(1, "cannot write", "--- FAIL: TestEvalGate")
}

const smallSuite = `
func TestSmall(t *testing.T) {
	evaltest.Run(t, evaltest.Suite{Cases: []eval.Case{{
		ID: "a", Output: &eval.Output{Answer: "right"}, Evaluators: []eval.Evaluator{judge.Prompt("Right?")},
	}}, Judge: llm.Config{Model: "mine", Client: judgefake.Score(1)}})
}`

func goFile(imports, body string) files {
	return files{"app_test.go": `package app
import (
	"testing"
	"example.com/assay/eval"
	"example.com/assay/evaltest"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	` + imports + "\n)\n" + body}
}

const testMain = "func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }\n"

func TestRunNeedsMain(t *testing.T) {
	t.Parallel()
	newProject(t, goFile("", smallSuite)).goTest().exits(1, "evaltest.Run needs evaltest.Main")
}

func TestUpdateFlagIsShared(t *testing.T) {
	t.Parallel()
	p := newProject(t, goFile(`"os"; "flag"`, testMain+smallSuite+`
var update = flag.Bool("update", false, "the user's own")
func TestOwn(t *testing.T) { t.Log("own flag:", *update) }`))
	p.goTest("-update", "-v").passes("own flag: true", "1 live")
	p.goTest().passes("1 replayed")
}

func TestGoldieStaysOutOfUsersBuilds(t *testing.T) {
	t.Parallel()
	newProject(t, nil).exec("go", "list", "-deps", "example.com/assay/evaltest").exits(0).lacks("goldie", "httptest", "rapid")
}

func TestSnapshot(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"app_test.go": `package app
import (
	"os"
	"testing"
	"example.com/assay/evaltest"
	"example.com/assay/evaltest/snapshot"
)
` + testMain + `func TestSuite(t *testing.T) { snapshot.Assert(t, evaltest.Run(t, evaltest.Suite{Dataset: "cases"})) }`})
	p, _ = p.with("PASS_RATE=0.5").judgedBy(byAnswer)
	p.goTest("-c", "-o", "app.test").exits(0)
	binary := filepath.Join(p.dir, "app.test")
	pinned := func(want string) {
		t.Helper()
		if got := testkit.ReadFile(t, filepath.Join(p.dir, "testdata", "TestSuite.verdicts.golden")); got != want {
			t.Errorf("the snapshot is %q, want %q", got, want)
		}
	}
	p.write(cases("id: b, output: good, "+judged, "id: a, "+judgedBad))
	p.with("ASSAY_MODE=update").exec(binary).passes()
	pinned("miss       a\npass       b\n")

	// One case is fixed and one breaks: the rate holds, and the snapshot tells.
	p.write(cases("id: b, "+judgedBad, "id: a, output: good, "+judged))
	p.with("ASSAY_MODE=live").exec(binary).exits(1, "-miss       a", "+miss       b", "assay: PASS")
	p.exec(binary, "-update", "-test.run=TestSuite/a").passes()
	pinned("pass       a\npass       b\n")
}

func TestJSONEvents(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(1, judged, "id: x, "+judgedBad)).judgedBy(byAnswer)
	ended := map[string]string{}
	for line := range strings.Lines(p.goTest("-json", "-update").exits(1).out) {
		var e struct{ Action, Test, Output string }
		testkit.Must(t, json.Unmarshal([]byte(line), &e))
		if slices.Contains([]string{"pass", "fail", "skip"}, e.Action) {
			ended[e.Test] = e.Action
		}
		if strings.HasPrefix(e.Output, "assay:") && e.Test != "" {
			t.Errorf("the summary is put down to %s", e.Test)
		}
	}
	for test, want := range map[string]string{
		"": "fail", "TestSuite": "pass", "TestSuite/c1": "pass", "TestSuite/x": "skip",
		"TestEvalGate": "fail", "TestEvalGate/TestSuite/pass_rate": "fail", "TestEvalGate/TestSuite/critical": "pass",
	} {
		if ended[test] != want {
			t.Errorf("%q ended with %q, want %q", test, ended[test], want)
		}
	}
}

type junit struct {
	Failures int `xml:"failures,attr"`
	Suite    struct {
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string    `xml:"name,attr"`
			Failure *struct{} `xml:"failure"`
		} `xml:"testcase"`
	} `xml:"testsuite"`
}

func TestGotestsum(t *testing.T) {
	t.Parallel()
	gotestsum := built(t, "gotestsum", "build", "gotest.tools/gotestsum")
	good := "category: negative, output: {answer: No idea., declined: true}"
	p := newProject(t, many(9, good, "id: x, category: negative, output: {answer: Try 42., declined: true}")).with("ASSAY_JUDGE=fake:offline")
	p.test("-update").passes()
	run := func(p *project, code int, args ...string) (report junit, text string) {
		p.exec(gotestsum, append([]string{"--junitfile", "junit.xml"}, args...)...).exits(code)
		text = testkit.ReadFile(t, filepath.Join(p.dir, "junit.xml"))
		testkit.Must(t, xml.Unmarshal([]byte(text), &report))
		return report, text
	}

	_, text := run(p, 0)
	testkit.Lacks(t, text, "<failure")
	testkit.Contains(t, text, "<skipped", "No passage supports: Try 42", `<property name="score.grounding" value="5">`)

	strict := p.with("PASS_RATE=1")
	report, _ := run(strict, 1)
	var failed []string
	for _, c := range report.Suite.Cases {
		if c.Failure != nil {
			failed = append(failed, c.Name)
		}
	}
	if !slices.Contains(failed, "TestEvalGate/TestSuite/pass_rate") || report.Suite.Failures != len(failed) || report.Failures == 0 {
		t.Errorf("failures are %v, counted as %d", failed, report.Suite.Failures)
	}
	run(strict, 1, "--rerun-fails", "--packages=.")
}

// A file of several megabytes has its outputs set aside on disk while it waits.
func TestLargeFileIsGradedWhole(t *testing.T) {
	t.Parallel()
	numbers := make([]int, 1500)
	for i := range numbers {
		numbers[i] = i
	}
	p := newProject(t, files{"cases/c.jsonl": jsonLines(t, numbers, func(i int) any {
		out := func(trial int) object {
			mark := fmt.Sprintf("<%d.%d>", i, trial)
			return object{
				"answer": strings.Repeat("é", 500) + mark, "passages": []string{mark},
				"transcript": []object{{"role": "tool", "content": mark}, {"role": "assistant", "content": mark}},
			}
		}
		return object{"outputs": []object{out(1), out(2)}, "rubric": object{"mustMention": fmt.Sprintf("<%d.", i)}}
	})})
	p.assay("run", "cases").passes("1500 of 1500")
	shelved := p.reportText()
	if got := strings.Count(shelved, "<1499.2>"); got != 4 {
		t.Errorf("the last trial's mark is in the report %d times, want 4", got)
	}
	if p.with("TMPDIR=/no/such/folder").assay("run", "cases").passes(); p.reportText() != shelved {
		t.Error("the report differs when there is nowhere to set them aside")
	}
}
