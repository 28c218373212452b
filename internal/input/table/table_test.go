package table_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/input/table"
	"example.com/assay/internal/testkit"
)

func known(name string) bool { return name == "id" || name == "input" }

func fileWith(t *testing.T, name, content string) string {
	return filepath.Join(testkit.Files{name: content}.Dir(t), name)
}

func readCSV(t *testing.T, content string) ([]*table.Table, error) {
	tables, _, err := table.Reader{Known: known}.Read(fileWith(t, "a.csv", content), "a.csv")
	return tables, err
}

// layout gives each header and row as its line number and its cells, such as "2:a|b".
func layout(tables ...*table.Table) string {
	var lines []string
	for _, t := range tables {
		for _, row := range slices.Insert(t.Rows, 0, t.Header) {
			var cells []string
			for _, name := range t.Header.Cells {
				cells = append(cells, row.At(name.Column).Text)
			}
			lines = append(lines, fmt.Sprintf("%d:%s", row.Line, strings.Join(cells, "|")))
		}
	}
	return strings.Join(lines, " ")
}

func TestDelimited(t *testing.T) {
	for name, test := range map[string]struct{ content, want string }{
		"semicolons":               {"id;input\na;b, c, d", "1:id|input 2:a|b, c, d"},
		"tabs, with an empty cell": {"id\tinput\n\tb", "1:id|input 2:|b"},
		"known names over cells":   {"id;w, x, y, z\na;b", "1:id|w, x, y, z 2:a|b"},
		"no known name":            {"x;y\n1;2", "1:x|y 2:1|2"},
		"a title and blank rows":   {"Our cases,,\n\nid,input\n,,\na,b", "3:id|input 5:a|b"},
		"a full row is no title":   {"x,y,z\nid,input,c", "1:x|y|z 2:id|input|c"},
		"a byte order mark":        {"\ufeffid,input\r\na,b\r\n", "1:id|input 2:a|b"},
		"carriage returns alone":   {"id,input\ra,b\r", "1:id|input 2:a|b"},
		"a cell of two lines":      {"id,input\na,\"b\nc\"\nd,e", "1:id|input 2:a|b\nc 4:d|e"},
		"an inch mark":             {"id,input\na,a 5\" disk\nb,c", `1:id|input 2:a|a 5" disk 3:b|c`},
		"two files joined":         {"id,input\na,b\nid,input\nc,d", "1:id|input 2:a|b 4:c|d"},
		"nothing":                  {" \n\n", ""},
	} {
		tables, err := readCSV(t, test.content)
		if got := layout(tables...); err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestDelimitedErrors(t *testing.T) {
	for want, content := range map[string]string{
		`a.csv:1: column C: "id" is also the name of column A`: "id,input,id\na,b,c",
		`a.csv:2: column C: "c" is under no column's name`:     "id,input\na,b, c",
		"a.csv:2: a quotation mark is unclosed":                "id,input\na,\"b\nc,d",
		"a.csv:2: git has left a conflict marker":              "id,input\n<<<<<<< HEAD\na,b",
		"a.csv:2: not UTF-8":                                   "id,input\na,caf\xe9",
		"a.csv:2: the row has more than the limit":             "id,input\na" + strings.Repeat(",", table.MaxColumns),
	} {
		t.Run(want, func(t *testing.T) {
			_, err := readCSV(t, content)
			testkit.ErrorContains(t, err, want)
		})
	}
}

func TestSoundRowsComeWithTheError(t *testing.T) {
	tables, err := readCSV(t, "id,input\na,b,stray\nc,d")
	if got := layout(tables...); err == nil || got != "1:id|input 3:c|d" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnyCellSurvivesAnySeparator(t *testing.T) {
	dir := t.TempDir()
	cell := rapid.StringMatching(`[a",;|]([a",;|\t\n é]{0,6}[a",;|])?`)
	testkit.Check(t, func(rt *rapid.T) {
		want := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 5).Draw(rt, "rows")
		var content strings.Builder
		w := csv.NewWriter(&content)
		w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(rt, "separator")
		testkit.Must(t, w.WriteAll(append([][]string{{"id", "input"}}, want...)))
		testkit.Files{"a.csv": content.String()}.Write(t, dir)

		tables, _, err := table.Reader{Known: known}.Read(filepath.Join(dir, "a.csv"), "a.csv")
		if err != nil {
			rt.Fatal(err)
		}
		var got [][]string
		for _, row := range tables[0].Rows {
			got = append(got, []string{row.At(0).Text, row.At(1).Text})
		}
		if !cmp.Equal(want, got) {
			rt.Fatalf("%q became %q", content.String(), got)
		}
	})
}

// sheetOf takes rows whose cells are separated by spaces.
func sheetOf(name string, rows ...string) sheet.Sheet {
	s := sheet.Sheet{Name: name}
	for i, cells := range rows {
		row := sheet.Row{Line: i + 1}
		for column, text := range strings.Fields(cells) {
			row.Cells = append(row.Cells, sheet.Cell{Column: column, Text: text})
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func workbookOf(sheets ...sheet.Sheet) table.Workbook {
	return func([]byte) ([]sheet.Sheet, error) { return sheets, nil }
}

func TestEverySheetIsReadOrNoted(t *testing.T) {
	hidden := sheetOf("Old", "id input", "c d")
	hidden.Hidden = true
	path := fileWith(t, "a.xlsx", "")
	r := table.Reader{Known: known, Workbook: workbookOf(sheetOf("Help", "read me"), sheetOf("Cases", "id input", "a b"), hidden, sheetOf("Empty"))}

	tables, notes, err := r.Read(path, "a.xlsx")
	if got := layout(tables...); err != nil || got != "1:id|input 2:a|b" || tables[0].Name != "a.xlsx#Cases" {
		t.Errorf("got %q, %v", got, err)
	}
	testkit.Contains(t, strings.Join(notes, "\n"), `"Old" was not read, as it is hidden`, `"Help" was not read, as it has no known column`)

	r.Sheet = "old"
	tables, notes, err = r.Read(path, "a.xlsx")
	if got := layout(tables...); err != nil || notes != nil || got != "1:id|input 2:c|d" {
		t.Errorf("with the hidden sheet named, got %q, %q, %v", got, notes, err)
	}
}

func TestWorkbookErrors(t *testing.T) {
	failing := func(err error) table.Workbook { return func([]byte) ([]sheet.Sheet, error) { return nil, err } }
	unsaved := sheetOf("Cases", "id input", "a")
	unsaved.Unsaved = []sheet.Place{{Line: 2, Column: 1}}
	path := fileWith(t, "a.xlsx", "")
	for want, r := range map[string]table.Reader{
		"a.xlsx: to read workbooks, import":                  {},
		"a.xlsx: not a workbook that can be read (no zip)":   {Workbook: failing(errors.New("no zip"))},
		"a.xlsx: the workbook is past a limit":               {Workbook: failing(table.ErrLimit)},
		`a.xlsx: it has no sheet "Case"; did you mean`:       {Workbook: workbookOf(unsaved), Sheet: "Case"},
		"a.xlsx:2: column B: a formula gives #REF!":          {Workbook: workbookOf(sheetOf("Cases", "id input", "a #REF!"))},
		"a.xlsx:2: column B: the formula has no saved value": {Workbook: workbookOf(unsaved)},
	} {
		t.Run(want, func(t *testing.T) {
			r.Known = known
			_, _, err := r.Read(path, "a.xlsx")
			testkit.ErrorContains(t, err, want)
		})
	}
	_, _, err := table.Reader{Known: known, Workbook: workbookOf(unsaved), Ignores: func(name string) bool { return name == "input" }}.Read(path, "a.xlsx")
	if err != nil {
		t.Errorf("a formula in an ignored column: %v", err)
	}
}

func TestBlankCellsAreNoTable(t *testing.T) {
	for _, content := range []string{" \n,,\n", ";;\r\n;;\r\n"} {
		tables, err := readCSV(t, content)
		if err != nil || len(tables) > 0 {
			t.Errorf("%q: got %v, %v; want no table", content, tables, err)
		}
	}
}

func TestACellLongerThanTheSeparatorsSample(t *testing.T) {
	long := strings.Repeat("a, b, ", 1<<19) + "c"
	for _, cell := range []string{long, `"` + long + `"`} {
		tables, err := readCSV(t, "id;input\n1;"+cell+"\n")
		testkit.Must(t, err)
		if got := tables[0].Rows[0].At(1).Text; got != long {
			t.Errorf("got %d bytes, want %d", len(got), len(long))
		}
	}
}
