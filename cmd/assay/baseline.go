package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

func baselineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "baseline [REPORT]",
		Short: "Make a finished run the baseline that later runs are compared with",
		Long: `Baseline writes baselines/SUITE.baseline.json for each suite in REPORT, which is
.assay/evaluation.json unless you name another. Run it anywhere in the repository,
and commit those files. It refuses a run that was filtered, is one shard, or left
anything unmeasured.`,
		Example: `  assay run && assay baseline
  assay baseline merged.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withReports(orLastReport(args), func(reports []*report.Report) error { return writeBaselines(cmd, reports[0]) })
		},
	}
}

// writeBaselines writes a baseline for each suite in r. It writes none if any
// suite cannot be a baseline.
func writeBaselines(cmd *cobra.Command, r *report.Report) error {
	var suites []*report.Suite
	for _, s := range r.Suites {
		if err := s.CanBeBaseline(); err == nil {
			suites = append(suites, s)
		} else if !errors.Is(err, report.ErrNoCases) {
			return fmt.Errorf("%s cannot be a baseline: %w", s.Name, err)
		}
	}
	if len(suites) == 0 {
		return fmt.Errorf("there is nothing to write: %s", r.Reason)
	}
	for _, s := range suites {
		root, err := rootOf(s.Name, s.Dir)
		if err != nil {
			return err
		}
		if err := s.WriteBaseline(root); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %d of %d passed\n", wording.Line(display(filepath.Join(root, report.BaselinePath(s.Family())))), s.Passed, s.Total)
	}
	return nil
}

// rootOf finds in this repository the folder in which a suite ran, perhaps on another machine.
func rootOf(suite, dir string) (string, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return "", err
	}
	root := filepath.Join(disk.Repository(cwd), dir)
	if !isDir(root) {
		return "", fmt.Errorf("%s ran in %s, which is not here; run this in its repository", suite, dir)
	}
	return root, nil
}
