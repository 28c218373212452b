package dataset

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

const manyCases = 1500

func longAnswer(i int) string { return strings.Repeat("long ", 400) + fmt.Sprint(i) }

// many returns format filled in with each case's number and answer, which makes several batches.
func many(format string) string {
	var b strings.Builder
	for i := range manyCases {
		fmt.Fprintf(&b, format, i, longAnswer(i))
	}
	return b.String()
}

const (
	jsonCase = `{"id": "c%d", "input": "Why?", "output": "%s"}`
	yamlCase = "- id: c%d\n  input: Why?\n  output: %s\n"
)

func TestLargeFilesAgree(t *testing.T) {
	list := "[" + strings.TrimSuffix(many(jsonCase+",\n"), ",\n") + "]"
	files := testkit.Files{
		"a.jsonl": many(jsonCase + "\n"), "a.csv": "id,input,output\n" + many("c%d,Why?,%s\n"),
		"a.json": list, "header.json": `{"cases": ` + list + `, "name": "last"}`,
		"a.yaml": many(yamlCase), "header.yaml": "cases:\n" + many(yamlCase) + "name: last\n",
		"anchors.yaml": strings.Replace(strings.Replace(many(yamlCase), "c900\n  input: Why?", "c900\n  input: &why Why?", 1), "c1400\n  input: Why?", "c1400\n  input: *why", 1),
		"draws.yaml":   "cases:\n- file: a.jsonl\n" + strings.ReplaceAll(many(yamlCase), "- id: c", "- id: d"),
	}
	dir := files.Dir(t)
	for name := range files {
		set, err := Load(dir, name, Options{keep: 1 << 20})
		testkit.Must(t, err)
		if strings.HasPrefix(name, "header") && set.Name != "last" || len(set.Cases) < manyCases || name != "draws.yaml" && len(set.Cases) > manyCases {
			t.Fatalf("%s has the name %q and %d cases", name, set.Name, len(set.Cases))
		}
		if inMemory := set.Cases[manyCases-1].Output.Answer != ""; inMemory != (name == "anchors.yaml") {
			t.Errorf("%s: the last answer is in memory: %t", name, inMemory)
		}
		for i, c := range set.Cases[:manyCases] {
			whole, err := c.Whole()
			testkit.Must(t, err)
			if want := (eval.Case{ID: fmt.Sprint("c", i), Input: "Why?", Output: &eval.Output{Answer: longAnswer(i)}}); !reflect.DeepEqual(whole.Case, want) {
				t.Fatalf("%s: case %d is %+v", name, i, whole.Case)
			}
		}
	}
}

func TestMistakesLateInALargeFile(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.yaml", "cases:\n" + many(yamlCase) + "- inptu: a\n", `a.yaml:4502: unknown key "inptu"`},
		{"a.yaml", "cases:\n" + many(yamlCase) + "nmae: a\n", `a.yaml:4502: unknown key "nmae"`},
		{"a.yaml", many(yamlCase) + "- input: a: b\n", "a.yaml:4501: not valid YAML"},
		{"a.jsonl", many(jsonCase+"\n\n") + `{"inptu": "a"}`, `a.jsonl:3001: unknown key "inptu"`},
		{"a.jsonl", many(jsonCase+"\n") + `{"input": "cut`, "a.jsonl:1501: not valid JSON"},
		{"a.jsonl", many("%d%s\n"), "so many mistakes that it was read only to here"},
		{"a.json", "[" + many(jsonCase+",\n") + `{"inptu": "a"}]`, `a.json:1501: unknown key "inptu"`},
		{"a.json", "[" + many(jsonCase+",\n") + `{"id": "a", "id": "b"}]`, `a.json:1501: not valid JSON: the key "id" is given twice`},
	} {
		_, err := load(t, c.name, c.content)
		testkit.ErrorContains(t, err, c.want)
	}
}
