package e2e

import (
	"slices"
	"strings"
	"testing"
)

// layers orders the packages. One imports only those in the lines above it, so
// that data flows one way: case files, the runner, the policy, reports.
const layers = `
	internal/transcript
	eval internal/text internal/phrase internal/stats internal/atomicfile internal/folder
	internal/spool internal/endpoint internal/said internal/grade internal/secret internal/doc internal/command internal/progress internal/mutate
	internal/jsonval
	llm policy internal/diff internal/table
	check judge judgefake internal/cost internal/live evaltest/xlsx
	internal/fixture internal/report internal/importer
	internal/target internal/view
	internal/dataset internal/publish
	internal/runner
	evaltest
	evaltest/snapshot cmd/assay`

func TestImportDirections(t *testing.T) {
	t.Parallel()
	layer := map[string]int{}
	for i, line := range strings.Split(layers, "\n") {
		for name := range strings.FieldsSeq(line) {
			layer[name] = i
		}
	}
	// What a package may not reach at all, even through another.
	barred := map[string][]string{
		"check":           {"judge", "llm"},
		"judge":           {"check", "policy", "internal/fixture"},
		"judgefake":       {"judge", "policy"},
		"policy":          {"llm", "testing", "net"},
		"internal/report": {"internal/fixture", "internal/dataset"},
		"internal/runner": {"testing", "internal/view"},
		"evaltest":        {"internal/importer", "evaltest/xlsx", "html/template", "github.com/spf13/cobra", "github.com/sebdah/goldie/v2"},
		"cmd/assay":       {"testing"},
	}
	list := (&project{t: t, dir: repoRoot(t)}).exec("go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, "./...").exits(0).out
	for line := range strings.Lines(strings.ReplaceAll(list, "example.com/assay/", "")) {
		parts := strings.Split(line, "|")
		name := parts[0]
		own, placed := layer[name]
		if !placed {
			if !slices.Contains([]string{"example.com/assay", "internal/e2e", "internal/bench", "internal/testkit"}, name) && !strings.HasPrefix(name, "examples/") {
				t.Errorf("%s is in no layer", name)
			}
			continue
		}
		for imported := range strings.FieldsSeq(parts[1]) {
			if other, ours := layer[imported]; ours && other >= own {
				t.Errorf("%s imports %s, which is not above it", name, imported)
			}
		}
		for dep := range strings.FieldsSeq(parts[2]) {
			if slices.Contains(barred[name], dep) {
				t.Errorf("%s depends on %s", name, dep)
			}
		}
	}
}
