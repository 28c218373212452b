package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
)

func baselineCommand() *cobra.Command {
	root := "."
	cmd := &cobra.Command{
		Use:   "baseline [REPORT]",
		Short: "Make a finished run the baseline that later runs are compared with",
		Long: `Baseline writes baselines/SUITE.baseline.json for each suite in REPORT, which is
.assay/evaluation.json unless you name another. Commit those files. It refuses a
run that was filtered or that left anything unmeasured.`,
		Example: `  assay run && assay baseline
  assay baseline merged.json --dir evals`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{filepath.Join(root, ".assay", "evaluation.json")}
			}
			return withReports(args, func(reports []*report.Report) error { return writeBaselines(cmd, reports[0], root) })
		},
	}
	cmd.Flags().StringVar(&root, "dir", root, "the `folder` that holds policy.yaml and golden/")
	return cmd
}

// writeBaselines writes all of them or, if one is refused, none.
func writeBaselines(cmd *cobra.Command, r *report.Report, root string) error {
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
		if err := s.WriteBaseline(root); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %d of %d passed\n", text.Line(filepath.Join(root, report.BaselinePath(s.Name))), s.Passed, s.Total)
	}
	return nil
}

// withReports reads the reports at paths, whose cases can be read until use returns.
func withReports(paths []string, use func([]*report.Report) error) error {
	spool, err := report.NewSpool("")
	if err != nil {
		return err
	}
	defer spool.Close()
	reports := make([]*report.Report, len(paths))
	for i, path := range paths {
		if reports[i], err = report.Read(path, spool); err != nil {
			return err
		}
	}
	return use(reports)
}
