package table_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/assay/internal/input/table"
	"example.com/assay/internal/testkit"
)

func TestColumns(t *testing.T) {
	rounded := sheetOf("Scores", "human llm.score", "1 0.3")
	rounded.Rows[1].Cells[1].Stored = "0.25"
	for _, test := range []struct{ file, content, want string }{
		{"any order and case.csv", "LLM.score,note,Human\n2,x,1", "[{2 [1 2]}]"},
		{"totals.csv", "id,human,llm.score\nsum,1,2\nb,3,4\nMean:,2,3\nTotal,4,6", "[{2 [1 2]} {3 [3 4]}]"},
		{"decimal commas.csv", "human;llm.score\n1,200;2", "[{2 [1.200 2]}]"},
		{"every digit.xlsx", "", "[{2 [1 0.25]}]"},
		{"nested.jsonl", `{"human": 1, "llm": {"score": 2}}` + "\n" + `{"llm.score": 4, "human": null}`, "[{1 [1 2]} {2 [ 4]}]"},
	} {
		rows, err := table.Columns(fileWith(t, test.file, test.content), workbookOf(rounded), []string{"human", "llm.score"})
		if got := fmt.Sprint(rows); err != nil || got != test.want {
			t.Errorf("%s: got %s, %v; want %s", test.file, got, err, test.want)
		}
	}
}

func TestColumnsErrors(t *testing.T) {
	for want, content := range map[string]string{
		`a.csv:1: there is no column "human"; did you mean "humans"?`: "humans,judge\n1,2",
		"a.csv:2: column A: 1,200 could be thousands":                 "human,judge\n\"1,200\",2",
		"a.csv:2: column B: in a file with semicolons, 1.200 could":   "human;judge\n1;1.200",
		`a.yaml: there is no column "judge"`:                          "- {human: 1}",
		"a.yaml:2: judge is a mapping; name one value in it":          "- human: 1\n  judge: {score: 2}",
		"a.json: it has no rows":                                      `{"human": 1, "judge": 2}`,
	} {
		t.Run(want, func(t *testing.T) {
			file, _, _ := strings.Cut(want, ":")
			_, err := table.Columns(fileWith(t, file, content), nil, []string{"human", "judge"})
			testkit.ErrorContains(t, err, want)
		})
	}
}
