package e2e

import (
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.com/assay/internal/testkit"
)

func TestWorkbookIsOptIn(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"cases/.keep": ""})
	f := excelize.NewFile()
	testkit.Must(t, f.SetSheetRow("Sheet1", "A1", &[]string{"Query", "Answer", "Must Mention"}))
	testkit.Must(t, f.SetSheetRow("Sheet1", "A2", &[]string{"How long?", "30 days.", "30 days"}))
	testkit.Must(t, f.SaveAs(filepath.Join(p.dir, "cases", "a.xlsx")))
	p.assay("run", "cases").passes("1 of 1")
	p.test().fails("set Suite.Workbook")
	p.write(files{"app_test.go": withImports(testMain + `
func TestA(t *testing.T) { evaltest.Run(t, evaltest.Suite{Dataset: "cases", Workbook: xlsx.Read}) }`)})
	p.goTest().passes("1 of 1")
}
