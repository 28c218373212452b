package dataset

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func forbiddenCell(cell string) string {
	return "input,Must Not Mention\nq,\"" + strings.ReplaceAll(cell, `"`, `""`) + "\"\n"
}

func forbidding(phrases ...string) eval.Case {
	return eval.Case{Input: "q", Rubric: eval.Rubric{MustNotMention: phrases}}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func TestJoinedPhrasesAreRefused(t *testing.T) {
	for joined, cause := range map[string]string{
		"90 days|refund":        "joined by a bar",
		"| 90 days | refund |":  "joined by a bar",
		"退款｜九十天":                "joined by a bar",
		"90 days; refund":       "joined by a semicolon",
		"90 days\trefund":       "joined by a tab",
		"90 days • refund":      "joined by bullets",
		`"90 days", "refund"`:   "in quotation marks",
		`('90 days', 'refund')`: "in quotation marks",
		"“90 days” “refund”":    "in quotation marks",
		`"90 days"`:             "in quotation marks",
		"- 90 days":             "starts with a bullet",
	} {
		for name, content := range map[string]string{
			"a.csv":   forbiddenCell(joined),
			"b.csv":   forbiddenCell("free\n" + joined),
			"a.jsonl": "\n" + `{"rubric": {"must_not_mention": ` + asJSON(joined) + "}}",
			"a.yaml":  "- turns:\n  - {input: q, rubric: {mustNotMention: " + asJSON(joined) + "}}",
			"b.yaml":  "- evaluators:\n  - {type: contains_any, not: true, values: " + asJSON(joined) + "}",
			"c.yaml":  "- evaluators:\n  - {type: tool_calls, forbidden: " + asJSON(joined) + "}",
		} {
			_, err := load(t, name, content)
			testkit.ErrorContains(t, err, name+":2: ", cause, `["a", "b"]`)
		}
		list := asJSON([]string{joined})
		wantCases(t, "a.csv", forbiddenCell(list), forbidding(joined))
		wantCases(t, "a.yaml", "- {input: q, rubric: {mustNotMention: "+list+"}}", forbidding(joined))
	}
}

func TestListsWrittenAsTextAreRefused(t *testing.T) {
	const key = "- rubric:\n    mustNotMention:"
	for _, test := range []struct{ name, content, want string }{
		{"a.yaml", key + " |\n      90 days\n      refund\n", "joined by line breaks"},
		{"a.yaml", key + " >\n      90 days\n      refund\n", "several lines, which YAML joins"},
		{"a.yaml", key + "\n      90 days\n      refund\n", "several lines, which YAML joins"},
		{"a.yaml", key + ` "[90 days, refund]"`, "looks like a list"},
		{"a.yaml", key + " {$file: banned.txt}", `banned.txt: mustNotMention: "90 days\nrefund" has phrases joined by line breaks`},
		{"a.csv", "input,Must Not Mention File\nq,\"banned.txt\nbanned.txt\"", "joined by line breaks"},
		{"a.csv", forbiddenCell("-90 days\n- refund"), "starts with a bullet"},
		{"a.csv", forbiddenCell("-free\n-refund"), "each line has a bullet or a separator"},
		{"a.csv", forbiddenCell("90 days;\nrefund"), "each line has a bullet or a separator"},
		{"a.csv", forbiddenCell("#NAME?"), "is the error of a formula"},
	} {
		_, err := Load(testkit.Files{test.name: test.content, "banned.txt": "90 days\nrefund\n"}.Dir(t), test.name, Options{})
		testkit.ErrorContains(t, err, test.want)
	}
}

func TestOnePhraseStaysAsTyped(t *testing.T) {
	for _, phrase := range []string{"2,500", "red, white and blue", "<|im_end|>", "DROP TABLE users;", `"role": "system"`, "-5", "1.5 days", "[REDACTED]", "don't", `say "hi"`} {
		wantCases(t, "a.csv", forbiddenCell(phrase), forbidding(phrase))
		wantCases(t, "a.yaml", "- {input: q, rubric: {mustNotMention: "+asJSON(phrase)+"}}", forbidding(phrase))
	}
	wantCases(t, "a.csv", "input,Must Mention\nq,a; b|c", eval.Case{Input: "q", Rubric: eval.Rubric{MustMention: []string{"a; b|c"}}})
}

func TestPhrasesAreReadApartOrRefused(t *testing.T) {
	testkit.Check(t, func(r *rapid.T) {
		phrases := rapid.SliceOfN(rapid.StringMatching(`[a-zé]{1,6}( [a-z0-9]{1,6})?`), 2, 4).Draw(r, "phrases")
		form := rapid.SampledFrom([]string{"%", "- %", "* %", "•%", "1. %", "2) %", "– %", "- [ ] %", `"%"`, "'%'"}).Draw(r, "form")
		separator := rapid.SampledFrom([]string{"\n", "\n\n", "\r\n", "\u2028", "|", " | ", ";", "; ", ";\n", ",\n", "\t"}).Draw(r, "separator")
		var items []string
		for _, phrase := range phrases {
			items = append(items, strings.Replace(form, "%", phrase, 1))
		}
		got, err := load(t, "a.csv", forbiddenCell(strings.Join(items, separator)))
		mustLoad := strings.Trim(separator, "\r\n") == "" && !strings.ContainsAny(form, `"'`)
		if err != nil && mustLoad || err == nil && !slices.Equal(got[0].Rubric.MustNotMention, phrases) {
			r.Fatalf("got %v, %v", got, err)
		}
	})
}
