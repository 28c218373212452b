package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"example.com/assay/internal/table"
	"example.com/assay/internal/testkit"
	"example.com/assay/internal/text"
)

func texts(sheet table.Sheet) map[string]string {
	found := map[string]string{}
	for _, row := range sheet.Rows {
		for _, cell := range row.Cells {
			found[fmt.Sprint(text.Column(cell.Column+1), row.Line)] = cell.Text
		}
	}
	return found
}

func TestCellsAreAsTheLibraryShowsThem(t *testing.T) {
	value := rapid.OneOf(
		rapid.StringMatching(`[ a-zé<&"\n]{0,8}|007|_x000A_`).AsAny(), rapid.IntRange(-99, 60000).AsAny(), rapid.Float64Range(-1e6, 1e6).AsAny(), rapid.Bool().AsAny())
	style := rapid.SampledFrom([]excelize.Style{
		{}, {NumFmt: 2}, {NumFmt: 3}, {NumFmt: 9}, {NumFmt: 14}, {NumFmt: 22}, {NumFmt: 31}, {NumFmt: 49}, {Font: &excelize.Font{Bold: true}},
		{CustomNumFmt: new("00000")}, {CustomNumFmt: new(`"$"#,##0.00`)}, {CustomNumFmt: new("d mmm yyyy")},
	})
	testkit.Check(t, func(r *rapid.T) {
		f := excelize.NewFile(excelize.Options{ShortDatePattern: "yyyy-mm-dd"})
		testkit.Must(t, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(rapid.Bool().Draw(r, "1904"))}))
		want := map[string]string{}
		for _, name := range rapid.SliceOfNDistinct(rapid.StringMatching(`[A-D][1-5]`), 1, 10, rapid.ID).Draw(r, "cells") {
			id, err := f.NewStyle(new(style.Draw(r, "style")))
			testkit.Must(t, err)
			testkit.Must(t, f.SetCellValue("Sheet1", name, value.Draw(r, "value")))
			testkit.Must(t, f.SetCellStyle("Sheet1", name, name, id))
			if shown, _ := f.GetCellValue("Sheet1", name); tidy(shown) != "" {
				want[name] = tidy(shown)
			}
		}
		data, err := f.WriteToBuffer()
		testkit.Must(t, err)
		sheets, err := Read(data.Bytes())
		testkit.Must(t, err)
		if diff := cmp.Diff(want, texts(sheets[0])); diff != "" {
			r.Fatalf("(-want +got):\n%s", diff)
		}
	})
}

func TestCellsAsOtherProgramsWriteThem(t *testing.T) {
	sheets, err := Read(testkit.Workbook(t, `<sheetData>
		<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_&#10;b</t></is></c><c r="XFD1" t="s"><v>0</v></c></row>
		<x:row r="3"><x:c t="str"><x:f>A1</x:f><x:v>saved</x:v></x:c><x:c t="str"><f>""</f><v></v></x:c><c><f>1</f><v/></c><c><f>1</f></c></x:row>
		<row r="1048576"><c r="B1048576" t="e"><v>#N/A</v></c></row>
		</sheetData><mergeCells><mergeCell ref="XFD1:XFD1048576"/></mergeCells>`,
		`<r><t>東</t></r><r><rPr/><t>京</t></r><rPh><t>トウキョウ</t></rPh>`))
	testkit.Must(t, err)
	want := map[string]string{"A1": "東京", "B1": "a\nb", "XFD1": "東京", "A3": "saved", "XFD3": "東京", "B1048576": "#N/A", "XFD1048576": "東京"}
	if diff := cmp.Diff(want, texts(sheets[0])) + cmp.Diff([]table.Place{{Line: 3, Column: 2}, {Line: 3, Column: 3}}, sheets[0].Unsaved); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestZeroInPlaceOfAFormulasValue(t *testing.T) {
	zero := storedCell{value: "0", formula: true, hasValue: true}
	if !(&book{uncalculated: true}).isUnsaved(zero) || new(book).isUnsaved(zero) {
		t.Error("a 0 is to count as no value where no spreadsheet has worked the formulas out, and only there")
	}
}

func TestDamageIsNeverAShorterSheet(t *testing.T) {
	const first = `<sheetData><row r="1"><c r="A1"><v>1</v></c></row>`
	for content, want := range map[string]string{
		first + `<row r="2"><c><v>2`:                                         "unexpected EOF",
		first + `<row r="2"><c><v>a & b</v></c></row></sheetData>`:           "XML syntax error",
		first + `<row r="2"><c t="s"><v>7</v></c></row></sheetData>`:         `the cell A2: its text, number "7", is missing`,
		first + `<row r="1"></row></sheetData>`:                              "the row after 1 is out of place",
		first + `<row r="2"><c r="B2"/><c r="A2"/></row></sheetData>`:        "a cell in row 2 is out of place",
		first + `</sheetData><mergeCell ref="A1:?"/>`:                        "is not one of cells",
		first + `<row>` + strings.Repeat(" ", 30<<20) + "</row></sheetData>": "unpacks to more than 200 times its size",
	} {
		_, err := Read(testkit.Workbook(t, content))
		testkit.ErrorContains(t, err, want)
	}
}

func TestDeclaredSizePastTheLimit(t *testing.T) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/media/a.png", UncompressedSize64: text.MaxFile + 1})
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	_, err = Read(b.Bytes())
	testkit.ErrorContains(t, err, "unpacks to more than 1 GiB")
}
