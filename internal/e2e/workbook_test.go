package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/testkit"
)

// rawWorkbook returns an xlsx file of one sheet, from the XML within the sheet and
// within each of its shared texts. It can be what no spreadsheet would write.
func rawWorkbook(t testing.TB, sheet string, shared ...string) []byte {
	t.Helper()
	var texts strings.Builder
	for _, s := range shared {
		texts.WriteString("<si>" + s + "</si>")
	}
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, content := range map[string]string{
		"_rels/.rels":                `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Sheet1" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/worksheets/sheet1.xml":   "<worksheet>" + sheet + "</worksheet>",
		"xl/sharedStrings.xml":       "<sst>" + texts.String() + "</sst>",
	} {
		part, err := w.Create(name)
		testkit.Must(t, err)
		_, err = io.WriteString(part, content)
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	return b.Bytes()
}

func TestCellsAsOtherProgramsWriteThem(t *testing.T) {
	t.Parallel()
	sheets, err := xlsx.Read(rawWorkbook(t, `<sheetData>
		<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a_x000D_&#10;b</t></is></c><c r="XFD1" t="s"><v>0</v></c></row>
		<x:row r="3"><x:c t="str"><x:f>A1</x:f><x:v>saved</x:v></x:c><x:c t="str"><f>""</f><v></v></x:c><c><f>1</f><v/></c><c><f>1</f></c></x:row>
		<row r="1048576"><c r="B1048576" t="e"><v>#N/A</v></c></row>
		</sheetData><mergeCells><mergeCell ref="XFD1:XFD1048576"/></mergeCells><controls><from><xdr:row>1</xdr:row></from></controls>`,
		`<r><t>東</t></r><r><rPr/><t>京</t></r><rPh><t>トウキョウ</t></rPh>`))
	testkit.Must(t, err)
	got := map[string]string{}
	for _, row := range sheets[0].Rows {
		for _, cell := range row.Cells {
			got[fmt.Sprint(wording.Column(cell.Column+1), row.Line)] = cell.Text
		}
	}
	want := map[string]string{"A1": "東京", "B1": "a\nb", "XFD1": "東京", "A3": "saved", "XFD3": "東京", "B1048576": "#N/A", "XFD1048576": "東京"}
	if diff := cmp.Diff(want, got) + cmp.Diff([]sheet.Place{{Line: 3, Column: 2}, {Line: 3, Column: 3}}, sheets[0].Unsaved); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDamageIsNeverAShorterSheet(t *testing.T) {
	t.Parallel()
	const first = `<sheetData><row r="1"><c r="A1"><v>1</v></c></row>`
	for content, want := range map[string]string{
		first + `<row r="2"><c><v>2`:                                         "unexpected EOF",
		first + `<row r="2"><c><v>a & b</v></c></row></sheetData>`:           "XML syntax error",
		first + `<row r="2"><c t="s"><v>7</v></c></row></sheetData>`:         `the cell A2: its text, number "7", is missing`,
		first + `<row r="1"></row></sheetData>`:                              "the row after 1 is out of place",
		first + `<row r="2"><c r="B2"/><c r="A2"/></row></sheetData>`:        "a cell in row 2 is out of place",
		first + `</sheetData><mergeCell ref="A1:?"/>`:                        "is not one of cells",
		first + `<row>` + strings.Repeat(" ", 10<<20) + "</row></sheetData>": "unpacks to more than 200 times its size",
	} {
		_, err := xlsx.Read(rawWorkbook(t, content))
		testkit.ErrorContains(t, err, want)
	}
}
