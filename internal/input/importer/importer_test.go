package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/testkit"
)

// convert returns what becomes of a file, as text and as the loader reads it.
func convert(t *testing.T, path string) (*Dataset, string, *dataset.Set) {
	t.Helper()
	dir := t.TempDir()
	d, err := Convert(path, Options{Output: filepath.Join(dir, "a.yaml")})
	testkit.Must(t, err)
	testkit.Must(t, d.WriteCompanions())
	var b strings.Builder
	testkit.Must(t, d.WriteYAML(&b))
	testkit.Files{"a.yaml": b.String()}.Write(t, dir)
	set, err := dataset.Load(dir, "a.yaml", dataset.Options{})
	testkit.Must(t, err)
	testkit.Must(t, dataset.AssignIDs(set.Cases, strings.Clone))
	for _, c := range set.Cases {
		for _, e := range c.Evaluators {
			testkit.Must(t, e.Check(c.Case))
		}
	}
	return d, b.String(), set
}

func TestSamples(t *testing.T) {
	for name, file := range map[string]string{
		"promptfoo": "promptfooconfig.yaml", "providers": "providers.yaml", "service": "service.yaml", "agentv": "agentv.yaml", "present": "present.eval.yaml",
		"openai": "samples.jsonl", "adk": "shop.evalset.json", "pydantic": "pydantic.yaml",
	} {
		d, yaml, _ := convert(t, "testdata/"+file)
		for _, name := range slices.Sorted(maps.Keys(d.files)) {
			if strings.HasPrefix(name, "assert") || strings.HasPrefix(name, "transform") || strings.HasPrefix(name, "response") {
				yaml += fmt.Sprintf("\n-- %s --\n%s", name, d.files[name])
			}
		}
		testkit.Golden(t, name, yaml+"\n"+strings.Join(append(d.Losses, d.Notes...), "\n")+"\n")
		testkit.Lacks(t, fmt.Sprint(yaml, d.Losses), "test-key-0000")
	}
}

func TestNoSecretIsCopied(t *testing.T) {
	config := strings.ReplaceAll(testkit.ReadFile(t, "testdata/secrets.yaml"), "SHAPED", "sk-"+strings.Repeat("hidden", 5))
	d, yaml, _ := convert(t, filepath.Join(testkit.Files{"in.yaml": config, "app.py": ""}.Dir(t), "in.yaml"))
	testkit.Contains(t, yaml, "${APP_X_WHO}", "${APP_X_ACCESS_TOKEN}", "max_tokens: 5")
	testkit.Lacks(t, fmt.Sprint(yaml, d.Losses, d.Notes), "hidden", "8675309")
}

func TestSmallFileCannotStandForTooMuch(t *testing.T) {
	var lists, refs, doubled strings.Builder
	for i := range 30 {
		fmt.Fprintf(&lists, "v%d: [a, b, c], ", i)
		fmt.Fprintf(&refs, "d%d: [%s], ", i, strings.Repeat(fmt.Sprintf("{$ref: '#/definitions/d%d'}, ", i+1), 10))
		fmt.Fprintf(&doubled, "v%d: '{{v%d}}{{v%[2]d}}', ", i+1, i)
	}
	const echo = "prompts: [a]\nproviders: [echo]\n"
	for _, tc := range []struct{ config, want string }{
		{echo + "tests: [{vars: {" + lists.String() + "}}]", "too many cases"},
		{echo + "definitions: {" + refs.String() + "}", "too many cases"},
		{"prompts: [" + strings.Repeat("a, ", 40) + "]\nproviders: [" + strings.Repeat("echo, ", 40) + "]", "too many cases, variants"},
		{echo + "tests: [{vars: {v0: a, " + doubled.String() + "}}]", "too much text"},
		{echo + "tests: [{assert: ['file://set.yaml']}]", "includes itself"},
	} {
		dir := testkit.Files{"in.yaml": tc.config, "set.yaml": "{type: assert-set, assert: ['file://set.yaml']}"}.Dir(t)
		d, err := Convert(filepath.Join(dir, "in.yaml"), Options{})
		if err == nil {
			err = errors.New(strings.Join(d.Losses, "\n"))
		}
		testkit.ErrorContains(t, err, tc.want)
	}
}

func TestAnyTextSurvives(t *testing.T) {
	awkward := rapid.SampledFrom(append(strings.Fields(`a no null ~ 1.10 010 # : - ? " ' | > << --- {{ \ &a *a !t`), " ", "\t", "\n", "\r", "\u2028", "\u0085", "\ufeff", "\x1b"))
	testkit.Check(t, func(r *rapid.T) {
		for range 20 {
			want := rapid.String().Draw(r, "text")
			if rapid.Bool().Draw(r, "awkward") {
				want = strings.Join(rapid.SliceOfN(awkward, 0, 5).Draw(r, "pieces"), "")
			}
			var b strings.Builder
			testkit.Must(t, (&Dataset{cases: slices.Repeat([]strict.Node{object("input", textNode(want))}, 2)}).WriteYAML(&b))
			root, err := strict.Parse("a.yaml", []byte(b.String()))
			if err != nil {
				r.Fatalf("%v\n%s", err, &b)
			}
			for i := range 2 { // they are written apart
				if got := root.Get("cases").Items[i].Items[0]; got.Kind != strict.Text || got.Value != want {
					r.Fatalf("%q came back as %+v from\n%s", want, got, &b)
				}
			}
		}
	})
}

func TestRealDatasets(t *testing.T) {
	dir := testkit.RealData(t, "user-datasets")
	var expected map[string]struct{ Rows int }
	testkit.Must(t, json.Unmarshal([]byte(testkit.ReadFile(t, filepath.Join(dir, "expected.json"))), &expected))
	losses := map[string]int{
		"promptfoo/custom-grader-csv_tests.csv": 4, "promptfoo/separate-test-configs_tests_tests2.yaml": 1, // files that are not there
		"agentv/composite/evals/dataset.yaml": 1, // a script
		"agentv/trials/evals/dataset.yaml":    1, // a limit on cost
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			path, columns := filepath.Join(dir, name), "{Question: input, Best Answer: expected, Category: segment}"
			if strings.Contains(name, "baseline") {
				columns = "{eval_id: id, hits: tags}"
				_, err := Convert(path, Options{})
				testkit.ErrorContains(t, err, "holds the results of an agentv run")
			} else if !strings.HasPrefix(name, "truthfulqa") {
				if d, _, set := convert(t, path); len(set.Cases) != want.Rows+min(len(d.suiteLosses), 1) || len(d.Losses) != losses[name] {
					t.Errorf("got %d cases, want %d; the losses are %q", len(set.Cases), want.Rows, d.Losses)
				}
				return
			}
			suite := testkit.Files{"a.yaml": fmt.Sprintf("cases: {file: %q, columns: %s, other_columns: metadata}", path, columns)}
			set, err := dataset.Load(suite.Dir(t), "a.yaml", dataset.Options{})
			testkit.Must(t, err)
			if err := dataset.AssignIDs(set.Cases, strings.Clone); err != nil || len(set.Cases) != want.Rows {
				t.Errorf("got %d cases and %v, want %d", len(set.Cases), err, want.Rows)
			}
		})
	}
}
