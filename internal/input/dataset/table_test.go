package dataset

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/testkit"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := []eval.Case{{
		ID: "01234", Input: "Line one,\nline two", Category: eval.Negative, Critical: true, Expected: "1.10", Tags: []string{"a, b"},
		Rubric: eval.Rubric{MustMention: []string{"2,500", "ready"}, MustNotMention: []string{"no", "[1] 2025-03-01"}},
		Output: &eval.Output{Answer: `say "hi"`, CostUSD: new(0.002)},
	}, {ID: "b", Input: `a 5" disk`}}
	table := func(separator, cost string) string {
		return strings.ReplaceAll(`ID|Query|CATEGORY|critical|Expected|tags|Must Mention|rubric.must_not_mention|output|Cost USD
01234|"Line one,
line two"|Negative|TRUE|1.10|"a, b"|"[""2,500"",""ready""]"|"no

[1] 2025-03-01"|"say ""hi"""|`+cost+`
b|a 5" disk
`, "|", separator)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(table("\t", "0.002"))
	testkit.Must(t, err)
	header, _, _ := strings.Cut(table(",", ""), "\n")
	for name, content := range map[string]string{
		"clean.csv":      table(",", "0.002"),
		"windows.CSV":    "\ufeff" + strings.ReplaceAll(table(",", "2E-3"), "\n", "\r\n"),
		"mac.csv":        strings.ReplaceAll(table(",", "0.002"), "\n", "\r"),
		"mac cells.csv":  strings.Replace(table(",", "0.002"), "\n", "\r", 1),
		"semicolons.csv": "sep=;\n" + table(";", "0,002"),
		"spaces.csv":     table(", ", "0.002"),
		"excel.tsv":      utf16,
		"title.csv":      "Support cases, March,,\nOwner:,Support,\n,,,\n\n" + table(",", "0.002") + ",,,,\n\n",
		"joined.csv":     table(",", "0.002") + header,
	} {
		wantCases(t, name, content, want...)
	}
}

func TestTableMistakes(t *testing.T) {
	for content, want := range map[string]string{
		"input,input\na,b":                                             `a.csv:1: column B: "input" is also the name of column A`,
		"input,Query\na,b":                                             `column B: "Query" and "input" both set input`,
		"output,answer\na,b":                                           `repeats the key "answer"`,
		"input,Owner\na,b":                                             `column B: unknown column "Owner"; to map it, write a YAML file with cases: {file: THIS_FILE, columns: {"Owner": KEY}}`,
		"input,critcal\na,b":                                           `did you mean "critical"?`,
		"Frage,Antwort,Thema\nid,a,b":                                  `a.csv:1: column A: unknown column "Frage"`,
		"input,critical\n\"a\nb\",no\nc,si":                            `a.csv:4: column B: critical: want true or false, not "si"`,
		"id,input\na,Hello, world":                                     `a.csv:2: column C: "world" is under no column's name`,
		"id,input\na,\"Hello\nb,Bye":                                   "a.csv:2: a quotation mark is unclosed",
		"input,tags\na,\"['x', y]\"":                                   "looks like a list",
		"input,tags\na,\"[x, y]\"":                                     "looks like a list",
		"input,latency_ms\na,\"1,200\"":                                "1,200 could be thousands or a decimal",
		"input;latency_ms\na;1.200":                                    "1.200 could be thousands or a decimal",
		"id,input,cost_usd\na,b,1\nTotal,,1":                           "a.csv:3: the row has no input and no answer",
		"<<<<<<< HEAD\ninput,answer\na,b":                              "a.csv:1: git has left a conflict marker here; finish the merge",
		"input\na\n=======\nb\n>>>>>>> main":                           "a.csv:5: git has left a conflict marker",
		"Hi,90 days\ninput,must not mention\nWhy,no":                   "a.csv:1: the row looks like a case, and is above the header on line 2",
		"a,Hi,,no\nid,input,tags,must not mention,answer\nb,Why,t,x,y": "a.csv:1: the row looks like a case",
		"How long?\ninput\nWhy?":                                       "a.csv:1: the row looks like a case",
		"input,answer\na,b\ninput,answer,must mention\nc,d,e":          "a.csv:1: the row is a header that differs from the one on line 3",
		"input,must mention,must not mention\na,b,c\ninput,must not mention,must mention\nd,e,f": "a.csv:3: the row is a header that differs from the one on line 1",
		"input,expected\na,b\nQuery,Expected\nd,e":                                               "a.csv:3: the row is a header",
		"input,tags\na," + strings.Repeat("[", 300):                                              "a.csv:2: column B: it nests more than 200 levels deep",
		"Title\n\ninput" + strings.Repeat(",", 20_000):                                           "a.csv:3: the row has more than the limit of 16,384 columns",
		"input\n" + strings.Repeat("\"\n\",", 20_000):                                            "a.csv:2: the row has more than the limit",
		"input\ncaf\xe9": "a.csv:2: not UTF-8",
		"input,evaluators\na,\"{\"\"type\"\":\"\"regx\"\"}\"": `a.csv:2: column B: unknown evaluator type "regx"`,
	} {
		_, err := load(t, "a.csv", content)
		testkit.ErrorContains(t, err, want)
	}
	_, err := load(t, "a.csv", "input,critical,Owner\na,x,\nb,no,,extra\nc,y?,")
	testkit.ErrorContains(t, err, "a.csv:1:", "a.csv:2:", "a.csv:3:", "a.csv:4:")
}

func TestSeparatorsInACellAreNoColumns(t *testing.T) {
	long := strings.Repeat(`1,"`, 20_000)
	wantCases(t, "a.csv", "Owner,Support\nid,input,answer,tags\na,b,c,d\ne, \""+strings.ReplaceAll(long, `"`, `""`)+"\",f,g",
		eval.Case{ID: "a", Input: "b", Tags: []string{"d"}, Output: &eval.Output{Answer: "c"}},
		eval.Case{ID: "e", Input: long, Tags: []string{"g"}, Output: &eval.Output{Answer: "f"}})
}

func TestFormulasNeedAValue(t *testing.T) {
	f := excelize.NewFile()
	testkit.Must(t, f.SetSheetRow("Sheet1", "A1", &[]string{"input", "must not mention", "Length"}))
	testkit.Must(t, f.SetCellStr("Sheet1", "A2", "How long?"))
	testkit.Must(t, f.SetCellFormula("Sheet1", "C2", "LEN(A2)"))
	dir := testkit.Files{"a.yaml": "cases: {file: a.xlsx, other_columns: ignore}"}.Dir(t)
	load := func() error {
		testkit.Must(t, f.SaveAs(filepath.Join(dir, "a.xlsx")))
		_, err := Load(dir, "a.yaml", Options{Workbook: xlsx.Read})
		return err
	}
	testkit.Must(t, load())
	testkit.Must(t, f.SetCellFormula("Sheet1", "B2", `90&" days"`))
	testkit.ErrorContains(t, load(), "a.xlsx:2: column B: the formula has no saved value")
}

func TestAnyCellSurvives(t *testing.T) {
	cell := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("\",;|\t\n[{ a1")))).Filter(func(s string) bool {
		return s != "" && s == text.Trim(s) && !strings.ContainsAny(s, "\r\x00")
	})
	testkit.Check(t, func(r *rapid.T) {
		var b strings.Builder
		w := csv.NewWriter(&b)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t")).Draw(r, "separator"), rapid.Bool().Draw(r, "crlf")
		rows := [][]string{{"input", "expected"}}
		var want []eval.Case
		for _, pair := range rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 4).Draw(r, "rows") {
			rows, want = append(rows, pair), append(want, eval.Case{Input: pair[0], Expected: pair[1]})
		}
		testkit.Must(t, w.WriteAll(rows))
		wantCases(t, "a.csv", b.String(), want...)
	})
}

func TestWorkbook(t *testing.T) {
	f := excelize.NewFile()
	for i, row := range [][]any{{"Cases"}, {}, {"id", "input", "critical", "cost_usd", "expected"}, {1234, "One", true, 0.002, 45717}, {"b", 1.1}} {
		testkit.Must(t, f.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	for cell, style := range map[string]excelize.Style{"A4": {CustomNumFmt: new("00000")}, "B5": {NumFmt: 2}, "D4": {NumFmt: 2}, "E4": {NumFmt: 14}} {
		id, _ := f.NewStyle(&style)
		testkit.Must(t, f.SetCellStyle("Sheet1", cell, cell, id))
	}
	testkit.Must(t, f.MergeCell("Sheet1", "C4", "C5"))
	_, _ = f.NewSheet("Read me")
	testkit.Must(t, f.SetCellStr("Read me", "A1", "Add a row for each case."))
	dir := testkit.Files{"one.yaml": "cases: {file: a.xlsx, sheet: Sheet2}"}.Dir(t)
	testkit.Must(t, f.SaveAs(filepath.Join(dir, "a.xlsx")))

	set, err := Load(dir, "a.xlsx", Options{Workbook: xlsx.Read})
	testkit.Must(t, err)
	want := []eval.Case{
		{ID: "01234", Input: "One", Critical: true, Expected: "2025-03-01", Output: &eval.Output{CostUSD: new(0.002)}},
		{ID: "b", Input: "1.10", Critical: true},
	}
	if diff := cmp.Diff(want, plain(set)); diff != "" || set.Cases[1].Pos.String() != "a.xlsx#Sheet1:5" {
		t.Errorf("at %v (-want +got):\n%s", set.Cases[1].Pos, diff)
	}
	testkit.Contains(t, fmt.Sprint(set.Notes), `the sheet "Read me" was not read`)

	_, err = Load(dir, "a.xlsx", Options{})
	testkit.ErrorContains(t, err, "set Suite.Workbook")
	_, err = Load(dir, "one.yaml", Options{Workbook: xlsx.Read})
	testkit.ErrorContains(t, err, `no sheet "Sheet2"; did you mean "Sheet1"?`)
	testkit.Must(t, f.SetCellStr("Sheet1", "B4", "#REF!"))
	testkit.Must(t, f.Save())
	_, err = Load(dir, "a.xlsx", Options{Workbook: xlsx.Read})
	testkit.ErrorContains(t, err, "a.xlsx#Sheet1:4: column B: a formula gives #REF!")
}

func TestSourcesAndIncludes(t *testing.T) {
	files := testkit.Files{
		"d/suite.yaml": `
defaults: &short {type: length, max: 100}
evaluators: [*short]
cases:
  - {id: own, input: {$file: long.txt}, history: {$file: run.json}}
  - {file: faq.csv, columns: {Frage: query, Type: ignore, Category: metadata}, other_columns: metadata}
  - {file: more/*.jsonl, columns: {reply: answer, must: must mention}}
`,
		"d/long.txt":     "Long.\r\n",
		"d/run.json":     `[{"role": "user", "content": "Hi"}]`,
		"d/faq.csv":      "Frage,Type,Category,Owner,Passages File\nWarum?,x,Law,Kim,\"long.txt\nlong.txt\"",
		"d/more/a.jsonl": `{"id": "j", "must": ["x"], "reply": "x", "rubric": {"shouldAnswer": true}}`,
	}
	set, err := Load(files.Dir(t), "d", Options{})
	testkit.Must(t, err)
	want := []eval.Case{
		{ID: "own", Input: "Long.", History: eval.Transcript{{Role: "user", Text: "Hi"}}},
		{Input: "Warum?", Metadata: map[string]string{"Category": "Law", "Owner": "Kim"}, Output: &eval.Output{Passages: []eval.Passage{{Text: "Long."}, {Text: "Long."}}}},
		{ID: "j", Rubric: eval.Rubric{MustMention: []string{"x"}, ShouldAnswer: new(true)}, Output: &eval.Output{Answer: "x"}},
	}
	if diff := cmp.Diff(want, plain(set)); diff != "" || slices.ContainsFunc(set.Cases, func(c *Case) bool { return len(c.File.Evaluators) != 1 }) {
		t.Errorf("a case lacks the header's evaluator, or (-want +got):\n%s", diff)
	}

	files["d/typo.csv"], files["d/empty.yaml"] = "input,Must Not Menton\na,b", "# To come."
	for suite, want := range map[string]string{
		"cases: {file: faq.csv, columns: {input: Frage}}":                            `"Frage" is no key of a case`,
		"cases: {file: faq.csv, columns: {Frag: input}, other_columns: ignore}":      `faq.csv has no column "Frag"`,
		"cases: {file: faq.csv, columns: {Frage: input}}":                            `add columns: {"Type": KEY}`,
		"cases: {file: faq.csv, columns: {Frage: input, frage: ignore}}":             `"Frage" and "frage" are one name`,
		"cases: {file: typo.csv, other_columns: ignore}":                             `unknown column "Must Not Menton"; did you mean "mustNotMention"?`,
		"cases: [{id: a, evaluators: {$file: empty.yaml}}]":                          "d/empty.yaml is empty",
		"cases: [{id: a, evaluators: {type: tool_calls, order: {$file: long.txt}}}]": `unknown value "Long."`,
		"cases: [{id: a, expected: {a: {$file: none.json}}}]":                        "d/none.json: no such file",
		"cases: suite.yaml": "draws on itself",
		"cases: fac.csv":    `d/suite.yaml:1: the dataset "fac.csv" does not exist; did you mean "faq.csv"?`,
		"cases: [{id: a, input: {$file: none.txt}}]":                        "d/suite.yaml:1: input: d/none.txt: no such file",
		"cases: [{id: a, input: {$file: ../../x.txt}}]":                     "outside the project",
		"cases: [{id: a, input: {$file: .env}}]":                            "hidden",
		"cases: [{id: a, evaluators: {$file: run.json}}]":                   "d/run.json:1: an evaluator needs a type",
		"$file: suite.yaml":                                                 "include each other",
		"evalutors: &e [{type: is_json}]\ncases: [{id: a, evaluators: *e}]": `did you mean "evaluators"?`,
	} {
		files["d/suite.yaml"] = suite
		_, err := Load(files.Dir(t), "d/suite.yaml", Options{})
		testkit.ErrorContains(t, err, want)
	}
}

func TestIDsSurviveReordering(t *testing.T) {
	ids := func(rows ...string) ([]string, error) {
		set, err := Load(testkit.Files{"a.csv": "input,answer,must mention\n" + strings.Join(rows, "\n")}.Dir(t), "a.csv", Options{})
		testkit.Must(t, err)
		err = AssignIDs(set.Cases, strings.Clone)
		var ids []string
		for _, c := range set.Cases {
			ids = append(ids, c.ID)
		}
		return ids, err
	}
	got, err := ids("How long do refunds take?,a,x", "Hi,a,x", "Hi,b,x")
	testkit.Must(t, err)
	testkit.Golden(t, "ids", strings.Join(got, "\n")+"\n") // they name users' recordings
	again, _ := ids("Hi,b,x", "Hi,a,x", "How long do refunds take?,edited,edited")
	if slices.Reverse(again); !slices.Equal(got, again) {
		t.Errorf("the ids were %q, and are %q", got, again)
	}
	_, err = ids("Hi,a,x", "Hi,a,x")
	testkit.ErrorContains(t, err, "a.csv:3: the case is the same as the one at a.csv:2")
}

func TestSizeLimits(t *testing.T) {
	dir := testkit.Files{"a.jsonl": ""}.Dir(t)
	testkit.Must(t, os.Truncate(filepath.Join(dir, "a.jsonl"), disk.MaxFile+1))
	_, err := Load(dir, "a.jsonl", Options{})
	testkit.ErrorContains(t, err, "a.jsonl: it is larger than the limit of 1 GiB")
	_, err = load(t, "a.yaml", "- {id: &a "+strings.Repeat("x", 1<<20)+", expected: ["+strings.Repeat("*a,", 4000)+"]}")
	testkit.ErrorContains(t, err, "aliases expand to more than")
}
