package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
)

// TestSchemasAgreeWithTheLoader checks each YAML file of the manual and of the shipped suite, and some that are wrong.
func TestSchemasAgreeWithTheLoader(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	schemas := map[bool]*jsonschema.Schema{}
	for isPolicy, name := range map[bool]string{true: "policy", false: "dataset"} {
		p.write(files{name + ".json": p.assay("schema", name).exits(0).out})
		schemas[isPolicy] = jsonschema.NewCompiler().MustCompile(filepath.Join(p.dir, name+".json"))
	}
	check := func(name, content string) error {
		n, err := strict.Parse(name, []byte(content))
		testkit.Must(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(n.JSON())))
		testkit.Must(t, err)
		return schemas[strings.HasSuffix(name, "policy.yaml")].Validate(value)
	}
	all := []files{testkit.ReadDir(t, "../../datasets"), {"policy.yaml": testkit.ReadFile(t, "../../policy.yaml")}}
	for _, page := range pages(t) {
		all = append(all, snippets(t, page))
	}
	for _, some := range all {
		for name, content := range some {
			if strings.HasSuffix(name, ".yaml") {
				if err := check(name, content); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
	for _, wrong := range []string{"- {critcal: true}", "- {category: postive}", "cases: [{evaluators: [{type: contains}]}]", "- {evaluators: [{type: cost, budget: 1}]}", "jugde: x"} {
		if check("a.yaml", wrong) == nil {
			t.Errorf("the schema accepts %s", wrong)
		}
	}
	if check("policy.yaml", "pass_rate: high") == nil {
		t.Error("the schema accepts a pass rate that is no number")
	}
}
