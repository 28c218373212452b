package e2e

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	_ "example.com/assay/evaltest" // makes go test run these tests again when it changes
)

var scratch string // holds the programs that all tests share

func TestMain(m *testing.M) {
	testscript.Main(withScratch{m}, map[string]func(){"program": program})
}

// withScratch cleans up inside Run, because testscript.Main exits after it.
type withScratch struct{ *testing.M }

func (m withScratch) Run() int {
	scratch = must(os.MkdirTemp("", "assay-e2e"))
	defer os.RemoveAll(scratch)
	return m.M.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
