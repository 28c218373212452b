package e2e

import (
	"slices"
	"strings"
	"testing"
)

// layers orders the packages. One imports only those in the lines above it, so that
// data flows one way. The names of those under internal/ are given without that folder.
const layers = `
	base/parallel base/wording base/worddiff report/stats evaltest/sheet
	base/text base/disk base/endpoint
	base/naming base/spool input/transcript grade/phrase
	eval
	base/strict base/process replay/mask
	base/jsonval input/casefile input/importer/nunjucks
	llm policy input/table grade/prompt grade/evalkit grade/mutate
	grade/reply input/attach input/labels input/traces
	check judge judgefake replay/cost replay/golden replay/wire evaltest/xlsx
	input/dataset input/importer replay/throttle replay/batch report
	replay report/render
	drive/proxy
	settings drive/apps report/publish
	drive
	grade
	plan
	measure
	runner
	evaltest exam draft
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
		"check":     {"judge", "llm"},
		"judge":     {"check", "policy", "replay"},
		"judgefake": {"judge", "policy"},
		"policy":    {"llm", "testing", "net"},
		"report":    {"replay", "input/dataset"},
		"runner":    {"testing", "report/render"},
		"evaltest":  {"exam", "draft", "input/traces", "input/casefile", "input/importer", "evaltest/xlsx", "html/template", "github.com/google/go-cmp/cmp", "github.com/spf13/cobra", "github.com/sebdah/goldie/v2"},
		"cmd/assay": {"testing"},
	}
	list := (&project{t: t, dir: repoRoot(t)}).exec("go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, "./...").exits(0).out
	for line := range strings.Lines(strings.NewReplacer("example.com/assay/internal/", "", "example.com/assay/", "").Replace(list)) {
		parts := strings.Split(line, "|")
		name := parts[0]
		own, placed := layer[name]
		if !placed {
			if !slices.Contains([]string{"example.com/assay", "e2e", "bench", "bench/judges", "testkit"}, name) && !strings.HasPrefix(name, "examples/") {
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
