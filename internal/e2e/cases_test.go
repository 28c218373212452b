package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// These build datasets for the tests that are written in Go. A script spells its own out.
const (
	header      = "judge: {model: \"openai:mock\"}\ncases:\n"
	judged      = `evaluators: [{type: llm_judge, prompt: 'Is it right?'}]`
	checked     = `evaluators: [{type: contains, value: right}]`
	judgedRight = "output: right, " + judged
	judgedBad   = "output: bad, " + judged
)

// cases returns a dataset with a case for each set of keys.
func cases(each ...string) files {
	return files{"cases/cases.yaml": header + "  - {" + strings.Join(each, "}\n  - {") + "}\n"}
}

// many returns n cases, c1 and up, with the given keys, and then the others.
func many(n int, keys string, others ...string) files {
	var each []string
	for i := range n {
		each = append(each, fmt.Sprintf("id: c%d, input: q%[1]d, %s", i+1, keys))
	}
	return cases(append(each, others...)...)
}

// withHeader returns a dataset with more lines at its top.
func withHeader(lines string, dataset files) files {
	return files{"cases/cases.yaml": lines + dataset["cases/cases.yaml"]}
}

// programTarget returns a header line that makes testdata/program the target, with more keys if given.
func programTarget(t *testing.T, behaviour, more string) string {
	return fmt.Sprintf("target: {command: [%q, %s], %s}\n", programPath(t), behaviour, more)
}

type object = map[string]any

func jsonLines[T any](t *testing.T, rows []T, each func(T) any) string {
	var b strings.Builder
	for _, row := range rows {
		testkit.Must(t, json.NewEncoder(&b).Encode(each(row)))
	}
	return b.String()
}
