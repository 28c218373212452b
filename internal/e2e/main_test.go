package e2e

import (
	"os"
	"testing"

	_ "example.com/assay/evaltest" // makes go test run these tests again when it changes
)

var scratch string // holds the programs that all tests share

func TestMain(m *testing.M) {
	scratch = must(os.MkdirTemp("", "assay-e2e"))
	defer os.RemoveAll(scratch)
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
