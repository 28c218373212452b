package testkit

import (
	"archive/zip"
	"bytes"
	"io"
	"testing"
)

// Workbook returns an xlsx file of one sheet, from the XML within the sheet and
// within each of its shared texts. It can be what no spreadsheet would write.
func Workbook(t testing.TB, sheet string, shared ...string) []byte {
	t.Helper()
	texts := ""
	for _, s := range shared {
		texts += "<si>" + s + "</si>"
	}
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, content := range map[string]string{
		"_rels/.rels":                `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Sheet1" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/worksheets/sheet1.xml":   "<worksheet>" + sheet + "</worksheet>",
		"xl/sharedStrings.xml":       "<sst>" + texts + "</sst>",
	} {
		part, err := w.Create(name)
		Must(t, err)
		_, err = io.WriteString(part, content)
		Must(t, err)
	}
	Must(t, w.Close())
	return b.Bytes()
}
