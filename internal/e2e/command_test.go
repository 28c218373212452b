package e2e

import (
	"encoding/xml"
	"path/filepath"
	"testing"

	"example.com/assay/internal/testkit"
)

func TestInit(t *testing.T) {
	t.Parallel()
	p := &project{t: t, dir: t.TempDir()}
	p.assay("run").exits(2, "assay init")
	p.assay("init").exits(0, "starter.yaml")
	p.assay("validate").exits(0, "datasets: ok, 2 cases\n")
	p.assay("run").passes("2 of 2")
	p.assay("init").exits(2, "exists already")
	p.with("NO_COLOR=1").onTerminal(assayPath(t)+" run").exits(0, "assay: PASS").lacks("\x1b[1")
}

func TestUsage(t *testing.T) {
	t.Parallel()
	const right = "output: right, " + checked
	p := newProject(t, cases("id: refund-a, tags: [smoke], "+right, "id: refund-b, "+right, "id: x, tags: [slow], output: bad, "+checked))
	p.assay("run", "cases").fails("rerun: assay run cases --case x")
	p.assay("run", "cases", "--case", "refund-*").passes("filtered").outcomes("refund-a=pass", "refund-b=pass")
	p.assay("run", "cases", "--tag", "Smoke").passes().outcomes("refund-a=pass")
	for want, args := range map[string][]string{
		`--case "refund-c" matches no case; did you mean`: {"run", "cases", "--case", "x", "--case", "refund-c"},
		`--tag "fast" matches no case`:                    {"run", "cases", "--tag", "fast"},
		"no case matches both":                            {"run", "cases", "--case", "x", "--tag", "smoke"},
		`the dataset "case" does not exist`:               {"run", "case"},
		"not one of [rule agent hybrid]":                  {"run", "cases", "--evaluator", "best"},
		"is not like calls=200":                           {"run", "cases", "--budget", "5"},
		"both suites named":                               {"run", "cases", "cases/cases.yaml"},
		"unknown flag: --updat; see assay run --help":     {"run", "--updat"},
		`unknown command "rn"`:                            {"rn"},
	} {
		p.assay(args...).exits(2, want)
	}
	if got := p.report().Verdict; got != "fail" {
		t.Errorf("after bad input the verdict is %s", got)
	}
	p.assay("run", "--help").exits(0, "Examples:")
	p.assay("completion", "bash").exits(0, "__start_assay")
	p.assay("__complete", "run", "--evaluator", "").exits(0, "hybrid")
}

func TestPolicyIsFoundFromAnywhere(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(1, "output: right, "+checked))
	p.write(files{"policy.yaml": "min_cases: 2"})
	for _, from := range []*project{{t: t, dir: filepath.Join(p.dir, "cases")}, {t: t, dir: t.TempDir()}} {
		from.assay("run", filepath.Join(p.dir, "cases", "cases.yaml")).exits(1, "against a minimum of 2")
	}
}

func TestValidate(t *testing.T) {
	t.Parallel()
	p, script := newProject(t, cases("id: a, evaluators: [{type: fixed, score: 1}]", "id: b, "+judged)).with("ASSAY_MODE=live").judgedBy(byAnswer)
	p.assay("validate", "cases").exits(2, `cases/cases.yaml:3: unknown evaluator type "fixed"`)
	p.assay("validate", "cases", "--type", "fixed").exits(0, "ok, 2 cases, if the Go test supplies the rest")
	p.write(files{"policy.yaml": "pass_rate: 90"})
	p.assay("validate", "cases", "--type", "fixed").exits(2, "policy.yaml:1:")
	wantRequests(t, script, 0)
	(&project{t: t, dir: repoRoot(t)}).assay("validate").exits(0, "datasets: ok")
}

func TestCommandJUnit(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(9, "output: right, "+judged, `id: "x<\e", `+judgedBad)).judgedBy(byAnswer)
	read := func() (report junit, text string) {
		text = testkit.ReadFile(t, filepath.Join(p.dir, "out", "junit.xml"))
		testkit.Must(t, xml.Unmarshal([]byte(text), &report))
		return report, text
	}
	p.assay("run", "cases", "--update", "--junit", "out/junit.xml").passes()
	_, text := read()
	testkit.Contains(t, text, "<skipped", "scored 0")
	testkit.Lacks(t, text, "<failure")

	p.with("PASS_RATE=1").assay("run", "cases", "--junit", "out/junit.xml").fails()
	report, text := read()
	if testkit.Contains(t, text, `name="TestEvalGate/cases/pass_rate">`+"\n      <failure", "PASS_RATE sets"); report.Failures != 1 || report.Suite.Failures != 1 {
		t.Errorf("got %+v, want one failure", report)
	}
}
