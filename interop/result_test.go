package interop

import (
	"cmp"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"example.com/assay/internal/testkit"
	"example.com/assay/interop/mock"
)

// A result is what one run did.
type result struct {
	exit    int
	printed string
	reached mock.Calls
	evaluation
}

// An evaluation is what the tests need of evaluation.json.
type evaluation struct {
	outcomes, answers []string // by case
	usage             usage
}

// usage counts the app's model calls.
type usage struct{ Live, Replayed int }

func readEvaluation(t *testing.T, dir string) evaluation {
	t.Helper()
	suite := gjson.Get(testkit.ReadFile(t, filepath.Join(dir, ".assay/evaluation.json")), "suites.0")
	calls := func(kind string) int { return int(suite.Get("usage.app." + kind + ".calls").Int()) }
	e := evaluation{usage: usage{calls("spent"), calls("replayed")}}
	for _, c := range suite.Get("cases").Array() {
		e.outcomes = append(e.outcomes, cmp.Or(c.Get("failure").Str, c.Get("verdict").Str))
		e.answers = append(e.answers, c.Get("output.answer").Str)
	}
	return e
}
