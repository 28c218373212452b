package interop

import (
	"testing"

	"example.com/assay/interop/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Require()
	m.Run()
}
