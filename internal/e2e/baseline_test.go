package e2e

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

func (p *project) baselines() files { return testkit.ReadDir(p.t, filepath.Join(p.dir, "baselines")) }

func TestBaseline(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, cases("id: same, "+judgedRight, "id: breaks, "+judgedRight, "id: mends, "+judgedBad, "id: leaves, "+judgedRight)).judgedBy(byAnswer)
	p.write(files{"policy.yaml": "pass_rate: 0.5\nfail_on_regression: any"})
	p.test("-update-baseline").fails("the baseline was not written: 4 cases went unmeasured")
	p.test("-update").fails("there is no baseline")
	p.test("-update-baseline", "-run=TestSuite/same").fails("the run was filtered")
	if got := p.baselines(); len(got) > 0 {
		t.Fatalf("got the baselines %v, want none yet", got)
	}
	p.with("ASSAY_UPDATE_BASELINE=1").test().passes("written to baselines/TestSuite.baseline.json")
	written := p.baselines()["TestSuite.baseline.json"]
	testkit.Golden(t, "baseline.json", written)
	p.test().passes("no change in 4 cases")

	p.write(cases("id: joins, "+judgedRight, "id: mends, "+judgedRight, "id: breaks, "+judgedBad, "id: same, "+judgedRight))
	p.test("-update", "-v").fails("--- FAIL: TestEvalGate/TestSuite/regression", "worse than the baseline, in breaks",
		"1 broke and 1 fixed, of 3 cases: within noise", "fixed     mends", "added     joins", "removed   leaves")
	p.test("-run=TestSuite/same").passes().lacks("removed   mends")
	p.assay("run", "cases", "--name=TestSuite").fails("worse than the baseline, in breaks")
	if p.baselines()["TestSuite.baseline.json"] != written {
		t.Error("the baseline changed without being asked to")
	}
	p.assay("baseline").exits(0, "3 of 4 passed")
	p.test().passes("no change in 4 cases")

	p.write(files{"baselines/TestSuite.baseline.json": "\ufeff" + strings.ReplaceAll(written, "\n", "\r\n")})
	p.test().fails("in breaks")
	p.write(files{"baselines/TestSuite.baseline.json": "{\n<<<<<<< HEAD\n"})
	p.test().fails("baselines/TestSuite.baseline.json:2", "restore it")
}

func TestCompare(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, nil).judgedBy(byAnswer)
	for name, output := range map[string]string{"a.json": "{answer: right, latency_ms: 900, cost_usd: 0.02}", "b.json": "{answer: bad, latency_ms: 100}"} {
		p.write(many(8, "output: "+output+", "+judged))
		p.assay("run", "cases", "--update")
		p.write(files{name: p.reportText()})
	}
	p.assay("compare", "a.json", "b.json").exits(0, "8 broke and 0 fixed, of 8 cases: worse beyond noise (p = 0.01)", "900 ms", "100 ms", "$0.02", "unknown")
	p.assay("compare", "a.json", "b.json", "--fail-on=significant").exits(1)
	var got struct {
		Suites []struct {
			Fixed []string
			P     float64 `json:"p_value"`
		}
	}
	testkit.Must(t, json.Unmarshal([]byte(p.assay("compare", "b.json", "a.json", "--json", "--fail-on=any").exits(0).out), &got))
	if s := got.Suites[0]; !slices.Contains(s.Fixed, "c8") || math.Abs(s.P-2.0/256) > 1e-12 {
		t.Errorf("got %+v", s)
	}

	whole := testkit.ReadFile(t, filepath.Join(p.dir, "b.json"))
	p.write(files{"cut.json": whole[:len(whole)/2], "forged.json": strings.ReplaceAll(whole, `"verdict": "fail"`, `"verdict": "pass"`), "next.json": `{"version": 99}`})
	p.assay("compare", "a.json", "cut.json").exits(2, "cut.json: it is not a whole evaluation.json")
	p.assay("compare", "a.json", "forged.json").exits(2, "do not add up")
	p.assay("compare", "a.json", "next.json").exits(2, "upgrade Assay")
}

func TestWhatWasNotMeasuredIsNoStandard(t *testing.T) {
	t.Parallel()
	p := newProject(t, many(3, "output: right, "+checked))
	p.write(files{"labels.yaml": header + "- {id: unrecorded, label: pass, " + judgedRight + "}"})
	save := func(name string, args ...string) {
		p.assay(append([]string{"run"}, args...)...)
		p.write(files{name: p.reportText()})
	}
	save("whole.json", "cases")
	save("part.json", "cases", "--case=c1")
	save("blind.json", "cases", "labels.yaml")
	p.assay("compare", "part.json", "part.json", "--fail-on=any").exits(0)
	p.assay("compare", "whole.json", "part.json", "--fail-on=any").exits(1)
	p.assay("compare", "whole.json", "blind.json", "--fail-on=any").exits(1)
	p.assay("baseline", "blind.json").exits(2, "1 case went unmeasured")
}
