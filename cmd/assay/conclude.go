package main

import (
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
	publish.GitHub(out, r)
	if err := (render.Console{Colour: colourful(out), Verbose: verbose}).Write(out, r, display(path)); err != nil {
		return err
	}
	if r.Verdict.Red() {
		return errFailed
	}
	return nil
}
