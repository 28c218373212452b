// Package suite is all that joins the Go apps to Assay. The only thing that it hands them is the case's context.
package suite

import (
	"context"
	"os"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/evaltest"
	"example.com/assay/internal/testkit"
	"example.com/assay/interop/sandbox"
)

// Main is each app's TestMain.
func Main(m *testing.M) {
	sandbox.Require()
	os.Exit(evaltest.Main(m))
}

// Run gates an app on the cases and the system prompt in the working folder.
func Run(t *testing.T, answer func(ctx context.Context, prompt, question string) (string, error)) {
	prompt := testkit.ReadFile(t, "prompt.txt")
	evaltest.Run(t, evaltest.Suite{
		Dataset: "cases.yaml",
		Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
			text, err := answer(ctx, prompt, c.Input)
			return eval.Output{Answer: text}, err
		},
	})
}
