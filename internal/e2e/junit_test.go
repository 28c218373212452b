package e2e

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"testing"

	"example.com/assay/internal/testkit"
)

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
