package runner

import (
	"testing"

	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
)

func newSpool(t *testing.T) *spool.File {
	details, err := spool.New(t.TempDir())
	testkit.Must(t, err)
	t.Cleanup(func() { _ = details.Close() })
	return details
}

func runSuite(t *testing.T, flags settings.Flags, root string, code settings.Code, details *spool.File) *report.Suite {
	t.Helper()
	p, err := plan.Load(settings.ForRun(flags), root, code, plan.Options{})
	testkit.Must(t, err)
	return Run(t.Context(), p, Options{Options: measure.Options{Spool: details, Command: func(name string, _ bool) string { return name }}})
}
