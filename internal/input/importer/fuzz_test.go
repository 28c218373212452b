package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
)

// FuzzImport takes its input as a file of any tool.
func FuzzImport(f *testing.F) {
	var samples []string
	for name := range strings.FieldsSeq("promptfooconfig.yaml providers.yaml service.yaml agentv.yaml present.eval.yaml shop.evalset.json pydantic.yaml secrets.yaml") {
		data, _ := os.ReadFile("testdata/" + name)
		samples = append(samples, string(data))
	}
	testkit.Fuzz(f, func(t *testing.T, input string) {
		if strings.Contains(input, "file:///") || strings.Contains(input, "**") {
			return // it would search this machine
		}
		dir := testkit.Files{"in.yaml": input}.Dir(t)
		d, err := Convert(filepath.Join(dir, "in.yaml"), Options{Output: filepath.Join(dir, "out.yaml")})
		if err != nil {
			return
		}
		var b strings.Builder
		testkit.Must(t, d.WriteYAML(&b))
		if _, err := strict.Parse("out.yaml", []byte(b.String())); err != nil || len(d.Losses) > 0 && !strings.Contains(b.String(), "type: todo") {
			t.Errorf("%v, with the losses %q, in\n%s", err, d.Losses, &b)
		}
	}, samples...)
}
