package evaltest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/settings"
)

// Assert grades one answer inside an ordinary test, and reports whether it passed. If not,
// it fails t with the reason, and the test goes on. It needs no [Main], has no pass
// rate, and is in no report.
//
// The input is the question, or a case if an evaluator needs more, such as the
// expected answer. The answer is a text, or an output with its passages or tool calls.
//
// The judge is the one that ASSAY_JUDGE or the package's policy.yaml names. Its calls are
// recorded by go test -update, in a file for each test under golden/+assert. The calls
// that made the answer are not.
func Assert[In string | eval.Case, Out string | eval.Output](t testing.TB, input In, answer Out, evaluators ...eval.Evaluator) bool {
	t.Helper()
	c, isCase := any(input).(eval.Case)
	if !isCase {
		c.Input = any(input).(string)
	}
	out, isOutput := any(answer).(eval.Output)
	if !isOutput {
		out.Answer = any(answer).(string)
	}
	c.Output = &out
	all, err := assertionsOf(t)
	var ranProgram atomic.Bool
	if err == nil {
		err = all.Check(process.Watch(t.Context(), &ranProgram), c, evaluators)
	}
	if ranProgram.Load() { // go test cannot see a change to what a program reads
		_ = defeatCache(filepath.Join(cmp.Or(current, alone).dir, ".assay")) // nobody edits a package that is read-only
	}
	if err != nil {
		t.Errorf("evaltest.Assert: %s", wording.Block(err.Error(), ""))
	}
	return err == nil
}

// asserting holds the assertions of each test that is running.
var asserting sync.Map // of testing.TB to func() (*measure.Assertions, error)

func assertionsOf(t testing.TB) (*measure.Assertions, error) {
	t.Helper()
	open, _ := asserting.LoadOrStore(t, sync.OnceValues(func() (*measure.Assertions, error) { return beginAssertions(t) }))
	return open.(func() (*measure.Assertions, error))()
}

// alone stands in for the session of a package that has no Main. Its folder is read before a test can leave it.
var alone = func() *session {
	dir, _ := os.Getwd() // Assert then finds no policy and no recording
	return &session{dir: dir}
}()

// beginAssertions returns t's assertions, whose recordings are saved when t ends.
func beginAssertions(t testing.TB) (*measure.Assertions, error) {
	t.Cleanup(func() { asserting.Delete(t) })
	s, run := cmp.Or(current, alone), runSettings()
	resolved, err := settings.ForSetup(run, s.dir)
	if err == nil && (!run.Mode.Offline() || run.Batch != batch.Files{}) {
		err = defeatCache(filepath.Join(s.dir, ".assay"))
	}
	if err != nil {
		return nil, err
	}
	// A test has a batch of its own, as without Main nothing runs after the last one.
	own, err := openBatch(run.Batch, s.dir, t.Name())
	if err != nil {
		return nil, err
	}
	all := measure.NewAssertions(resolved, &s.calls, own, t.Name(), command(importPath(), t.Name())("", true))
	// In a cleanup, these may follow others of the test's that have been saved, whose calls would look stale.
	inCleanup := t.Context().Err() != nil
	t.Cleanup(func() {
		summary := all.Close(!t.Skipped() && !t.Failed() && !inCleanup)
		for _, note := range summary.Notes {
			fmt.Fprintf(t.Output(), "assay: %s\n", wording.Line(note))
		}
		for _, problem := range summary.Problems {
			fmt.Fprintf(t.Output(), "assay: %s\n", wording.Line(problem))
			t.Fail()
		}
	})
	return all, nil
}

// listUnusedAsserts names the recordings that no Assert used, after a run that recorded every test.
// It deletes none, as their test may have been skipped, or left out by a build tag.
func (s *session) listUnusedAsserts(testsPassed bool) {
	if run := runSettings(); !testsPassed || !run.Mode.Records() || run.Filter != [2]string{} || flagIsOn("test.short") || flagValue("test.list") != "" {
		return
	}
	if paths, _ := s.calls.UnusedAsserts(s.dir); paths != nil { // an Assert reports a folder that cannot be read
		fmt.Printf("assay: no Assert used %s; delete those whose test is gone\n", wording.Some(paths))
	}
}
