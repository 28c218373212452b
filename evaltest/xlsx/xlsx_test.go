package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/testkit"
)

func texts(into sheet.Sheet) map[string]string {
	found := map[string]string{}
	for _, row := range into.Rows {
		for _, cell := range row.Cells {
			found[fmt.Sprint(wording.Column(cell.Column+1), row.Line)] = cell.Text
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

func TestZeroInPlaceOfAFormulasValue(t *testing.T) {
	zero := storedCell{value: "0", formula: true, hasValue: true}
	if !(&book{uncalculated: true}).isUnsaved(zero) || new(book).isUnsaved(zero) {
		t.Error("a 0 is to count as no value where no spreadsheet has worked the formulas out, and only there")
	}
}

func TestDeclaredSizePastTheLimit(t *testing.T) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/media/a.png", UncompressedSize64: disk.MaxFile + 1})
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	_, err = Read(b.Bytes())
	testkit.ErrorContains(t, err, "unpacks to more than 1 GiB")
}
