package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
)

func TestNeverCached(t *testing.T) {
	t.Parallel()
	p, script := newProject(t, many(9, judged, "id: x, "+judgedBad)).judgedBy(byAnswer)
	p.test("-update").passes()
	// Go never caches a run that reads a file under two seconds old, so make the files older.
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
