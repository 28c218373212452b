package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/report"
)

func mergeCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "merge FILE... -o OUT",
		Short: "Join the reports of shards, and apply the whole gate",
		Long: `Merge joins the reports of runs with ASSAY_SHARD=i/n into the one that a single run
would have written, applies the policy that they ran under, and exits as assay run
does. It fails if a shard is missing, repeated or unfinished, or if the shards
differ in their commit, dataset, baseline, labels, filter, policy, judge or mode.`,
		Example: `  ASSAY_SHARD=1/2 assay run & ASSAY_SHARD=2/2 assay run; wait
  assay merge .assay/shard-*.json -o merged.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if isAmong(out, args) {
				return fmt.Errorf("%s would be overwritten; name another output", out)
			}
			// Bad input must not leave an earlier merge's green report behind.
			if err := disk.Write(out, report.Unfinished().WriteJSON); err != nil {
				return err
			}
			return withReports(args, func(reports []*report.Report) error {
				r := report.Merge(reports, args)
				if err := disk.Write(out, r.WriteJSON); err != nil {
					return err
				}
				return conclude(cmd, r, out)
			})
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `file` for the merged report")
	addVerbose(cmd)
	_ = cmd.MarkFlagRequired("output")
	return cmd
}
