package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/report/stats"
)

type agreeFlags struct {
	human, judge string
	where, alias []string
	asJSON       bool
}

func agreeCommand() *cobra.Command {
	var f agreeFlags
	cmd := &cobra.Command{
		Use:   "agree FILE --human COLUMN --judge COLUMN",
		Short: "Measure how well a judge's verdicts agree with people's",
		Long: `Agree compares two columns of a CSV, TSV, xlsx, JSON, JSON Lines or YAML file. Values
match in any letter case, numbers by their value, and yes or true matches pass. A
row with a blank in either column is skipped, and counted.
If every value is a number it adds correlations.
If some rows have only the judge's pass or fail, it estimates the pass rate that people
would give them all. For that, the rows that they labelled must be a random sample.
A figure that is undefined is null.`,
		Example: `  assay agree labels.csv --human Reviewer --judge Model
  assay agree scores.jsonl --human human --judge llm.score --where criterion=tone --json
  assay agree labels.xlsx --human ok --judge verdict --map good=pass --map bad=fail`,
		Args: cobra.ExactArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.human, "human", "", "the `column` of people's labels")
	flags.StringVar(&f.judge, "judge", "", "the `column` of the judge's verdicts")
	flags.StringArrayVar(&f.where, "where", nil, "use only the rows in which `COLUMN=VALUE`; repeatable")
	flags.StringArrayVar(&f.alias, "map", nil, "in both columns, read `FROM=TO`; with no TO, skip the row; repeatable")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	_, _ = cmd.MarkFlagRequired("human"), cmd.MarkFlagRequired("judge")
	return cmd
}

func (f *agreeFlags) run(cmd *cobra.Command, args []string) error {
	rated, err := f.read(args[0])
	if err != nil {
		return err
	}
	classes := stats.Confusion{}
	var (
		human, judge []float64
		stray        string // the first row that is not two numbers
	)
	for i, p := range rated.pairs {
		classes[p]++
		h, humanErr := text.ParseNumber(p.Human)
		j, judgeErr := text.ParseNumber(p.Judge)
		if err := cmp.Or(humanErr, judgeErr); err == nil {
			human, judge = append(human, h), append(judge, j)
		} else if stray == "" {
			stray = fmt.Sprintf("%s:%d: %v", args[0], rated.lines[i], err)
		}
	}
	result := struct {
		stats.Agreement
		stats.Correlation
		Skipped int `json:"skipped"`
		*stats.Corrected
	}{Agreement: classes.Agreement(), Skipped: rated.skipped}
	if result.Corrected, err = rated.corrected(); err != nil {
		defer fmt.Fprintf(cmd.ErrOrStderr(), "\nnote: %s, so there is no corrected pass rate; --map VALUE=pass gives it a meaning\n", wording.Line(err.Error()))
	}
	var numbers *stats.Correlation
	if stray == "" {
		result.Correlation = stats.Correlate(human, judge)
		numbers = &result.Correlation
	} else if len(human) > 0 {
		defer fmt.Fprintf(cmd.ErrOrStderr(), "\nnote: %s, so it counts as a class and there are no correlations; --map VALUE= skips such rows\n", wording.Line(stray))
	}
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	if err := render.Agreement(cmd.OutOrStdout(), classes, numbers, rated.skipped); err != nil || result.Corrected == nil {
		return err
	}
	return render.Corrected(cmd.OutOrStdout(), *result.Corrected, len(rated.pairs))
}
