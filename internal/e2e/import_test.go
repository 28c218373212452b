package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/xuri/excelize/v2"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
)

func TestImportKeepsMeaning(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"tests.yaml": `
- {vars: {q: case}, providerOutput: PARIS, assert: [{type: contains, value: Paris}]}
- {vars: {q: fold}, providerOutput: PARIS, assert: [{type: icontains, value: Paris}]}
- vars: {q: half the children and a quarter of the weight}
  providerOutput: a
  assert: [{type: assert-set, threshold: 0.5, assert: [{type: contains, value: a}, {type: contains, value: b, weight: 3}]}]
- {vars: {q: code}, providerOutput: a, assert: [{type: contains, value: a}, {type: javascript, value: "false"}]}
`})
	p.assay("import", "tests.yaml", "-o", "cases/a.yaml").exits(1, `not carried over: tests.yaml:7: case "code": javascript "false"`)
	var got []string
	for _, c := range p.assay("run", "cases").fails("replace this placeholder").report().Suites[0].Cases {
		got = append(got, c.Verdict)
	}
	if want := "fail pass fail invalid"; strings.Join(got, " ") != want {
		t.Errorf("the verdicts are %v, want %s", got, want)
	}
	p.assay("import", "tests.yaml", "-o", "cases/a.yaml").exits(2, "exists already")
	p.assay("import", "go.mod").exits(2, "cannot tell which tool")

	p.write(files{"samples.jsonl": `{"input": "2+2", "ideal": "4"}`})
	p.assay("import", "samples.jsonl", "--match", "includes", "-o", "b.yaml").exits(0, "imported 1 case")
	p.assay("validate", "b.yaml").exits(0, "ok, 1 case")
}

func TestWorkbookIsOptIn(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"cases/.keep": ""})
	f := excelize.NewFile()
	testkit.Must(t, f.SetSheetRow("Sheet1", "A1", &[]string{"Query", "Answer", "Must Mention"}))
	testkit.Must(t, f.SetSheetRow("Sheet1", "A2", &[]string{"How long?", "30 days.", "30 days"}))
	testkit.Must(t, f.SaveAs(filepath.Join(p.dir, "cases", "a.xlsx")))
	p.assay("run", "cases").passes("1 of 1")
	p.test().fails("set Suite.Workbook")
	p.write(files{"app_test.go": withImports(testMain + `
func TestA(t *testing.T) { evaltest.Run(t, evaltest.Suite{Dataset: "cases", Workbook: xlsx.Read}) }`)})
	p.goTest().passes("1 of 1")
}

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
