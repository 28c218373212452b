package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/assay/internal/report"
	"example.com/assay/internal/report/publish"
	"example.com/assay/internal/report/render"
)

// addVerbose adds the flag that conclude reads.
func addVerbose(cmd *cobra.Command) {
	cmd.Flags().BoolP("verbose", "v", false, "print every table and list in the summary")
}

// conclude prints the summary of the report stored at path. It returns errFailed
// if the run failed.
func conclude(cmd *cobra.Command, r *report.Report, path string) error {
	out := cmd.OutOrStdout()
	verbose, _ := cmd.Flags().GetBool("verbose")
	_ = verbose
	publish.GitHub(out, r)
	if err := render.Text(out, r, colourful(out)); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nassay: report in %s\n", display(path))
	if r.Verdict.Red() {
		return errFailed
	}
	return nil
}
