package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/policy"
)

type compareFlags struct {
	asJSON      bool
	failOn, out string
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare A B [C...]",
		Short: "Set runs side by side, such as of several models or prompts",
		Long: `Compare holds each later report to the report A. It names the cases that broke, were
fixed, added or removed, says whether the change exceeds noise, allowing for the number
of comparisons, and shows cost and latency beside quality. Suites are paired by name,
unless each report has only one. A suite's first variant is paired with its first.

It exits with 0 whatever it finds, unless --fail-on is given. Then it exits with 1
on that kind of regression, if any run left anything unmeasured, and if a later run
lacks one of A's suites, or a filter kept it from running some of A's cases. Other
variants than the first fail it only by leaving something unmeasured.`,
		Example: `  assay compare small.json medium.json large.json -o grid.html
  assay compare main.json .assay/evaluation.json --fail-on significant`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.out != "" && !strings.EqualFold(filepath.Ext(f.out), ".html") {
				return fmt.Errorf("--output is for a page, and %s does not end in .html; rename it", f.out)
			}
			return withReports(args, func(r []*report.Report) error { return f.compare(cmd, r, args) })
		},
	}
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.Flags().StringVarP(&f.out, "output", "o", "", "also write a page with the answers side by side to this `file`.html")
	choiceFlag(cmd, &f.failOn, "fail-on", "exit with 1 on this `kind` of regression", string(policy.AnyRegression), string(policy.SignificantRegression))
	return cmd
}

// A comparison is what compare prints as JSON.
type comparison struct {
	// Suites has an entry for each of A's suites in each later report.
	Suites []report.Contrast `json:"suites"`
	// Unpaired names the suites of A that a later report lacks, and Added the reverse.
	Unpaired []string      `json:"removed_suites"`
	Added    []string      `json:"added_suites"`
	Grids    []report.Grid `json:"grids"`
}

func (f *compareFlags) compare(cmd *cobra.Command, reports []*report.Report, paths []string) error {
	all, err := sideBySide(reports, paths)
	if err != nil {
		return err
	}
	result, compared := comparison{Grids: all.Grids}, map[*report.Suite]int{}
	failed := slices.ContainsFunc(all.Suites, func(s *report.Suite) bool { return !s.Complete() || s.Unmeasured() > 0 })
	for _, g := range all.Grids {
		first := g.Columns[0]
		for _, c := range g.Columns[1:] {
			if c.Against.Compared == 0 {
				return fmt.Errorf("%s has no case in both %s and %s; compare runs of one dataset", wording.Quote(g.Name), first.Name, c.Name)
			}
			worse := c.Against.Is(policy.Regression(f.failOn)) || c.Run.Filtered && len(c.Against.Removed) > 0
			failed = failed || worse && !isExperiment(first.Run)
			result.Suites = append(result.Suites, report.Contrast{A: first.Side, B: c.Side, Comparison: c.Against})
			compared[first.Run]++
			compared[c.Run]++
		}
	}
	for i, r := range reports {
		for _, s := range r.Suites {
			switch {
			case s.Total == 0 && s.Agreement != nil: // it tests only the judge
			case i == 0 && compared[s] < len(reports)-1:
				failed, result.Unpaired = failed || !isExperiment(s), append(result.Unpaired, s.Name)
			case compared[s] == 0:
				result.Added = append(result.Added, s.Name)
			}
		}
	}
	if f.out != "" {
		err = output(cmd, f.out, func(w io.Writer) error { return render.HTML(w, all) })
	}
	if err == nil {
		err = f.print(cmd.OutOrStdout(), result, len(reports))
	}
	if err == nil && failed && f.failOn != "" {
		return errFailed
	}
	return err
}

func (f *compareFlags) print(out io.Writer, result comparison, reports int) (err error) {
	if f.asJSON {
		return printJSON(out, result)
	}
	for i := 0; i < len(result.Grids) && err == nil; i++ {
		if reports == 2 {
			err = render.Contrast(out, result.Suites[i])
		} else {
			err = render.Grid(out, result.Grids[i])
		}
	}
	if alone := slices.Concat(result.Unpaired, result.Added); alone != nil {
		fmt.Fprintf(out, "\nassay: not compared, for want of results in both: %s\n", wording.Some(alone))
	}
	return err
}
