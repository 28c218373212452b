package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
)

// maxStepSummary is the size past which GitHub drops a step's whole summary.
const maxStepSummary = 1 << 20

// GitHub writes annotations for the failing cases to log, and appends to the step summary.
// It does nothing outside GitHub Actions, and an error in it changes no verdict.
func GitHub(log io.Writer, r *report.Report) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	if err := errors.Join(render.Annotations(log, r), addToStepSummary(os.Getenv("GITHUB_STEP_SUMMARY"), r)); err != nil {
		fmt.Fprintf(log, "assay: the step summary was not written: %s\n", wording.Line(err.Error()))
	}
}

func addToStepSummary(path string, r *report.Report) error {
	var page bytes.Buffer
	if err := render.Markdown(&page, r); err != nil || path == "" {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size()+int64(page.Len()) > maxStepSummary {
		return errors.New("it is full")
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = page.WriteTo(f) // in one write, as other packages' tests may be adding theirs
	return errors.Join(err, f.Close())
}
