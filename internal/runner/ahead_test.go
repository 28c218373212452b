package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/eval"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

func TestRecordingsThatAreReadAheadGoToTheirOwnCases(t *testing.T) {
	const low, missing, broken, conflicted, swapped = group + 5, group + 9, 2*group + 9, 3*group + 9, 4*group + 9
	code := settings.Code{Name: "s", Evaluators: []eval.Evaluator{judge.Prompt("Is it right?")}, Policy: policy.Default()}
	var replies []llm.Model
	want := map[string]eval.Verdict{}
	for i := range 5 * group {
		id := fmt.Sprint("c", i)
		code.Cases = append(code.Cases, eval.Case{ID: id, Input: "q", Output: &eval.Output{Answer: id}})
		replies, want[id] = append(replies, judgefake.Score(1)), eval.Pass
	}
	replies[low], want[fmt.Sprint("c", low)] = judgefake.Score(0), eval.Fail
	code.Judge, code.Policy.Concurrency = llm.Config{Model: "scripted", Client: judgefake.Script(replies...)}, 1 // so that the order is known
	root := t.TempDir()
	runSuite(t, settings.Flags{Mode: replay.Update}, root, code, newSpool(t))

	path := func(i int) string { return filepath.Join(root, "golden", "s", fmt.Sprint("c", i, ".golden.json")) }
	sound := testkit.ReadFile(t, path(conflicted))
	testkit.Must(t, os.Remove(path(missing)))
	for i, content := range map[int]string{
		broken: "{", conflicted: "<<<<<<< ours\n" + sound + "=======\n" + sound + ">>>>>>> theirs\n", swapped: testkit.ReadFile(t, path(swapped+1)),
	} {
		testkit.Must(t, os.WriteFile(path(i), []byte(content), 0o666))
	}
	for _, i := range []int{missing, broken, conflicted, swapped} {
		want[fmt.Sprint("c", i)] = eval.Invalid
	}

	for _, code.Policy.Concurrency = range []int{1, 8, 3 * group} {
		result, got := runSuite(t, settings.Flags{Mode: replay.Replay}, root, code, newSpool(t)), map[string]eval.Verdict{}
		for _, c := range result.Cases {
			got[c.ID] = c.Verdict
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("at a concurrency of %d (-want +got):\n%s", code.Policy.Concurrency, diff)
		}
		testkit.Contains(t, result.Cases[broken].Reason, fmt.Sprint("c", broken, ".golden.json"), "not valid JSON")
		testkit.Contains(t, result.Cases[conflicted].Reason, "conflict")
		testkit.Contains(t, result.Cases[swapped].Reason, "-recorded +now", fmt.Sprint("c", swapped+1))
	}
}
