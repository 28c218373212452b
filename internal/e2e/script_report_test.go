package e2e

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

const reportPath = ".assay/evaluation.json"

func lastReport(ts *testscript.TestScript) (e evaluation) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(reportPath)), &e))
	return e
}

// outcomes ID=OUTCOME... lists every case of the last run with its failure, or pass.
func cmdOutcomes(ts *testscript.TestScript, want []string) {
	if got := lastReport(ts).outcomes(); !slices.Equal(got, want) {
		ts.Fatalf("the outcomes are %v", got)
	}
}

// report [-from=FILE] PATH VALUE... checks the values at a path of evaluation.json,
// or of another JSON file. A path such as suites.0.cases.*.id has keys and
// indexes; * is every item of a list, and length counts items or keys. A value
// is JSON, a string without its quotes, or a bound such as >=300.
func cmdReport(ts *testscript.TestScript, args []string) {
	file, _ := option(&args, "from")
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(cmp.Or(file, reportPath))), &root))
	got := valuesAt(root, strings.Split(args[0], "."))
	if len(got) == 0 || !slices.EqualFunc(got, args[1:], matches) {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// valuesAt returns nothing for a path that does not exist.
func valuesAt(node any, path []string) (found []string) {
	if len(path) == 0 {
		if s, ok := node.(string); ok {
			return []string{s}
		}
		return []string{string(must(json.Marshal(node)))}
	}
	step, rest := path[0], path[1:]
	switch node := node.(type) {
	case object:
		if step == "length" {
			return valuesAt(len(node), rest)
		}
		if child, ok := node[step]; ok {
			return valuesAt(child, rest)
		}
	case []any:
		if step == "length" {
			return valuesAt(len(node), rest)
		}
		for i, item := range node {
			if step == "*" || step == strconv.Itoa(i) {
				found = append(found, valuesAt(item, rest)...)
			}
		}
	}
	return found
}
