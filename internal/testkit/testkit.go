// Package testkit holds helpers for this repository's own tests. Importing it
// gives a test package the -update flag, so that go test ./... -update works.
package testkit

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/llm"
)

// Golden compares got with testdata/NAME.golden, which -update writes.
func Golden(t *testing.T, name, got string) {
	t.Helper()
	goldie.New(t).Assert(t, name, []byte(got))
}

// Check tests a property from a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		Must(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, property)
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless got contains each of the wanted texts.
func Contains(t testing.TB, got string, want ...string) {
	t.Helper()
	for _, w := range want {
		if !strings.Contains(got, w) {
			t.Errorf("missing %q in:\n%s", w, got)
		}
	}
}

// Lacks fails the test if got contains any of the unwanted texts.
func Lacks(t testing.TB, got string, unwanted ...string) {
	t.Helper()
	for _, u := range unwanted {
		if strings.Contains(got, u) {
			t.Errorf("unwanted %q in:\n%s", u, got)
		}
	}
}

// ErrorContains fails the test unless err is an error with each of the wanted texts.
func ErrorContains(t testing.TB, err error, want ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", want)
	}
	Contains(t, err.Error(), want...)
}

// Files maps slash-separated paths to contents.
type Files map[string]string

// Write writes the files below dir.
func (files Files) Write(t testing.TB, dir string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		Must(t, os.WriteFile(path, []byte(content), 0o666))
	}
}

// Dir returns a temporary folder that holds the files.
func (files Files) Dir(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	files.Write(t, dir)
	return dir
}

// ReadDir returns all the files below dir, and none if it does not exist.
func ReadDir(t testing.TB, dir string) Files {
	t.Helper()
	files := Files{}
	err := filepath.WalkDir(dir, func(path string, d os.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		rel, _ := filepath.Rel(dir, path)
		files[filepath.ToSlash(rel)] = ReadFile(t, path)
		return nil
	})
	if !os.IsNotExist(err) {
		Must(t, err)
	}
	return files
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// RealData returns the path of a file in the public data that ASSAY_REALDATA
// names. The data is not ours to ship, so without it the test is skipped.
func RealData(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("ASSAY_REALDATA")
	if dir == "" {
		t.Skip("ASSAY_REALDATA is not set")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// RealRows returns the rows of a JSON Lines file in the public data.
func RealRows[T any](t testing.TB, name string) []T {
	t.Helper()
	f, err := os.Open(RealData(t, name))
	Must(t, err)
	defer f.Close()
	var rows []T
	for dec := json.NewDecoder(bufio.NewReader(f)); dec.More(); {
		var row T
		Must(t, dec.Decode(&row))
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", name)
	}
	return rows
}

// Prompts compares requests with testdata/NAME.golden. Prompts are part of every
// recording's key, so a change to one of these golden files makes each user pay to
// record again.
func Prompts(t *testing.T, name string, requests []llm.Request) {
	t.Helper()
	var b strings.Builder
	for _, req := range requests {
		fmt.Fprintf(&b, "== system\n%s\n== user\n%s\n== schema\n%s\n", req.System, req.Messages[0].Content, req.Schema)
	}
	Golden(t, name, b.String())
}

// Refund returns the case and the output from which the golden prompts are made.
func Refund() (eval.Case, eval.Output) {
	c := eval.Case{
		ID: "refund", Input: "How long do refunds take?", Expected: "30 days",
		Rubric: eval.Rubric{ExpectedConfidence: eval.High}, Metadata: map[string]string{"plan": "yearly"},
	}
	out := eval.Output{
		Answer: "Refunds take 30 days.", Confidence: eval.High, Citations: []string{"refunds"},
		Passages: []eval.Passage{{ID: "refunds", Title: "Refunds", Text: "Refunds take 30 days."}, {ID: "bare", Title: "A title alone"}},
	}
	return c, out
}
