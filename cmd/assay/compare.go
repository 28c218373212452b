package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/policy"
)

type compareFlags struct {
	asJSON bool
	failOn string
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Set two runs side by side, such as of two models or prompts",
		Long: `Compare holds the report B to the report A. It names the cases that broke, were
fixed, added or removed, says whether the change exceeds noise, and shows cost
and latency beside quality. Suites are paired by name, unless each has only one.

It exits with 0 whatever it finds, unless --fail-on is given. Then it exits with 1
on that kind of regression, if either run left anything unmeasured, and if a filter
kept B from running some of A's cases.`,
		Example: `  assay compare small.json large.json
  assay compare main.json .assay/evaluation.json --fail-on significant`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withReports(args, func(r []*report.Report) error { return f.compare(cmd, r[0], r[1]) })
		},
	}
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	choiceFlag(cmd, &f.failOn, "fail-on", "exit with 1 on this `kind` of regression", string(policy.AnyRegression), string(policy.SignificantRegression))
	return cmd
}

func (f *compareFlags) compare(cmd *cobra.Command, a, b *report.Report) error {
	var result struct {
		Suites []report.Contrast `json:"suites"`
		// Unpaired names the suites of A that could not be compared with one in B. Added
		// names the suites of B that are left over.
		Unpaired []string `json:"removed_suites"`
		Added    []string `json:"added_suites"`
	}
	unmatched := slices.Clone(b.Suites)
	failed := slices.ContainsFunc(slices.Concat(a.Suites, b.Suites), func(s *report.Suite) bool { return !s.Complete() || s.Unmeasured() > 0 })
	for _, s := range a.Suites {
		i := slices.IndexFunc(unmatched, func(other *report.Suite) bool {
			return other.Name == s.Name && other.Dir == s.Dir || len(a.Suites)+len(b.Suites) == 2
		})
		if i >= 0 && s.Total == 0 && s.Agreement != nil { // it tests only the judge
			unmatched = slices.Delete(unmatched, i, i+1)
			continue
		}
		if i < 0 || s.Total == 0 {
			failed, result.Unpaired = true, append(result.Unpaired, s.Name)
			continue
		}
		c := report.Compare(s, unmatched[i])
		if c.Compared == 0 {
			return fmt.Errorf("%s has no case in both reports; compare two runs of one dataset", wording.Quote(s.Name))
		}
		failed = failed || c.Is(policy.Regression(f.failOn)) || unmatched[i].Filtered && len(c.Removed) > 0
		result.Suites, unmatched = append(result.Suites, c), slices.Delete(unmatched, i, i+1)
	}
	for _, s := range unmatched {
		result.Added = append(result.Added, s.Name)
	}
	if len(result.Suites) == 0 {
		return fmt.Errorf("the reports have no finished suite in common; A says %s, and B says %s", wording.Quote(a.Reason), wording.Quote(b.Reason))
	}

	out := cmd.OutOrStdout()
	if f.asJSON {
		if err := printJSON(out, result); err != nil {
			return err
		}
	} else {
		for _, c := range result.Suites {
			if err := render.Contrast(out, c); err != nil {
				return err
			}
		}
		if alone := slices.Concat(result.Unpaired, result.Added); alone != nil {
			fmt.Fprintf(out, "\nassay: not compared, for want of results in both: %s\n", wording.Some(alone))
		}
	}
	if failed && f.failOn != "" {
		return errFailed
	}
	return nil
}
