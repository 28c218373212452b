package labels

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/internal/testkit"
)

// storesWhole checks that l stays in its suite's folder, and reads back as it is.
func storesWhole(t *testing.T, suite string, l Label) {
	t.Helper()
	root := t.TempDir()
	name, err := Store(root, suite, l)
	testkit.Must(t, err)
	if folder, _ := filepath.Rel("labels", filepath.Dir(name)); !filepath.IsLocal(folder) || filepath.Base(folder) != folder || folder == "." {
		t.Fatalf("it was written to %s", name)
	}
	got, err := Load(root, suite)
	testkit.Must(t, err)
	if len(l.Checks) == 0 {
		l.Checks = nil
	}
	if diff := cmp.Diff([]Label{l}, got); diff != "" {
		t.Fatalf("(-stored +read):\n%s", diff)
	}
}

// A file in labels/ is refused by name, or can be stored again without loss.
func FuzzLabel(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		list, err := Load(testkit.Files{"labels/s/a.json": input}.Dir(t), "s")
		if err != nil {
			testkit.Contains(t, err.Error(), "labels/s/a.json")
			return
		}
		storesWhole(t, "s", list[0])
	}, `{"version": 1, "case": "a", "digest": "1a", "reviewer": "Zoë", "verdict": "pass", "checks": ["llm_judge 0a"], "note": "Fine.", "input": "q", "answer": "a\nb"}`,
		`{"version": 1, "case": "._a", "digest": "1a", "reviewer": "b/c", "verdict": "fail", "sample": true, "expected": "Ten.", "replaces": ""}`)
}

// So is a file that a reviewer saved from the page, and none of its labels lands outside labels/.
func FuzzSaved(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		list, err := ReadSaved(filepath.Join(testkit.Files{"saved.json": input}.Dir(t), "saved.json"), "")
		if err != nil {
			testkit.Contains(t, err.Error(), "saved.json")
			return
		}
		for _, l := range list {
			if !filepath.IsLocal(filepath.Join(l.Dir, "labels")) {
				t.Fatalf("the folder %q is accepted", l.Dir)
			}
			storesWhole(t, l.Suite, l.Label)
		}
	}, `{"assay_labels": 1, "reviewer": "Ann", "labels": [
{"suite": "s", "dir": "bot", "case": "a", "digest": "1a", "verdict": "fail", "sample": true, "input": "When?", "answer": "Soon."},
{"suite": "..", "case": "../x", "digest": "2b", "reviewer": "Bo", "expected": "Ten.", "replaces": "", "checks": ["rubric 0a"]}]}`,
		`{"assay_labels": 1, "reviewer": "Ann", "labels": {"suite": "s", "case": "a", "digest": "1a", "note": "Hm."}}`)
}
