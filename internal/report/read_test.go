package report_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/report"
	"example.com/assay/internal/testkit"
)

func reportOf(suites ...report.Suite) *report.Report {
	var decided []*report.Suite
	for _, s := range suites {
		decided = append(decided, report.Decide(s))
	}
	return report.New(decided)
}

func asJSON(t *testing.T, r *report.Report) string {
	t.Helper()
	var b strings.Builder
	testkit.Must(t, r.WriteJSON(&b))
	return b.String()
}

func newSpool(t *testing.T) *spool.File {
	details, err := spool.New("")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = details.Close() })
	return details
}

// reader returns a function that reads a report from its text.
func reader(t *testing.T) func(content string) (*report.Report, error) {
	dir, details := t.TempDir(), newSpool(t)
	return func(content string) (*report.Report, error) {
		testkit.Files{"r.json": content}.Write(t, dir)
		return report.Read(filepath.Join(dir, "r.json"), details)
	}
}

func TestAReportSurvivesBeingStored(t *testing.T) {
	read := reader(t)
	testkit.Check(t, func(rt *rapid.T) {
		s := anySuite(rt)()
		s.Cases[0].Output = &eval.Output{Answer: rapid.String().Draw(rt, "answer")}
		want := asJSON(t, reportOf(s))
		content := bytes.NewBufferString(want)
		if rapid.Bool().Draw(rt, "reformatted") {
			content.Reset()
			testkit.Must(t, json.Indent(content, []byte(want), "", "\t"))
		}
		r, err := read(content.String())
		if err != nil {
			rt.Fatal(err)
		}
		if got := asJSON(t, r); got != want {
			rt.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestReadRefuses(t *testing.T) {
	s := suiteOf(pass, invalid)
	s.Dir, s.Shard = "app", &report.Shard{Index: 1, Count: 2}
	sound, read := asJSON(t, reportOf(s)), reader(t)
	_, err := read(sound)
	testkit.Must(t, err)
	edit := func(from, to string) string { return strings.ReplaceAll(sound, from, to) }
	for name, test := range map[string]struct{ content, want string }{
		"an empty file":         {"", "it is not a whole evaluation.json"},
		"half a file":           {sound[:len(sound)/2], "it is not a whole evaluation.json"},
		"other JSON":            {`{"name": "app"}`, "it has no version or no verdict"},
		"a newer version":       {`{"version": 2, "suites": "elsewhere"}`, "it has format version 2, and this Assay reads up to 1"},
		"a null suite":          {`{"version": 1, "verdict": "pass", "suites": [null]}`, "a suite or a case is null"},
		"a null case":           {`{"version": 1, "verdict": "pass", "suites": [{"cases": [null]}]}`, "a suite or a case is null"},
		"an edited verdict":     {edit(`"verdict": "fail"`, `"verdict": "partial"`), "do not add up to its summary"},
		"an edited total":       {edit(`"total": 2`, `"total": 3`), "do not add up to its summary"},
		"a repeated id":         {edit(`"id":"c1"`, `"id":"c0"`), `two cases of "s" have the id "c0"`},
		"a bar of nothing":      {edit(`"pass_rate": 0.5`, `"pass_rate": 0`), `the policy of "s"`},
		"a folder further up":   {edit(`"dir": "app"`, `"dir": "../app"`), "out of bounds"},
		"a shard past the last": {edit(`"index": 1`, `"index": 3`), "out of bounds"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(test.content)
			testkit.ErrorContains(t, err, "r.json: ", test.want)
		})
	}
}

func TestReadTakesTheVerdictFromTheSuites(t *testing.T) {
	read := reader(t)
	for content, want := range map[string]report.Verdict{
		strings.Replace(asJSON(t, reportOf(suiteOf(miss))), `"verdict": "fail"`, `"verdict": "pass"`, 1): report.Fail,
		`{"version": 1, "verdict": "pass", "suites": []}`:                                                report.Fail,
		asJSON(t, report.Unfinished()):                                                                   report.Incomplete,
	} {
		if r, err := read(content); err != nil || r.Verdict != want {
			t.Errorf("got %+v, %v; want %s from\n%s", r, err, want, content)
		}
	}
}

func TestSpoolScrubsTheDetailAndNotTheSummary(t *testing.T) {
	c := suiteOf(pass).Cases[0]
	c.Tags, c.Input, c.Output = []string{`,"input":"`, "vip"}, "vip asks", &eval.Output{Answer: "vip is told"}
	testkit.Must(t, c.Spool(newSpool(t), func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("vip"), []byte("someone")) }))
	stored, err := c.JSON(nil)
	if err != nil || c.Detail != nil {
		t.Errorf("got %v, with %+v still in memory", err, c.Detail)
	}
	testkit.Contains(t, string(stored), `"vip"]`, "someone asks", "someone is told")
}
