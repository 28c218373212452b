package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/stats"
	"example.com/assay/internal/table"
	"example.com/assay/internal/text"
	"example.com/assay/internal/view"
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
match in any letter case, and numbers by their value. A row with a blank in either
column is skipped, and counted. If every value is a number it adds correlations.
A figure that is undefined is null.`,
		Example: `  assay agree labels.csv --human Reviewer --judge Model
  assay agree scores.jsonl --human human --judge llm.score --where criterion=tone --json
  assay agree labels.xlsx --human ok --judge verdict --map yes=pass --map no=fail`,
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
	pairs, skipped, err := f.pairs(args[0])
	if err != nil {
		return err
	}
	classes := stats.Confusion{}
	var human, judge []float64
	for _, p := range pairs {
		classes[p]++
		h, humanErr := text.ParseNumber(p.Human)
		j, judgeErr := text.ParseNumber(p.Judge)
		if humanErr == nil && judgeErr == nil {
			human, judge = append(human, h), append(judge, j)
		}
	}
	result := struct {
		stats.Agreement
		stats.Correlation
		Skipped int `json:"skipped"`
	}{Agreement: classes.Agreement(), Skipped: skipped}
	var numbers *stats.Correlation
	if len(human) == len(pairs) {
		result.Correlation = stats.Correlate(human, judge)
		numbers = &result.Correlation
	}
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	return view.Agreement(cmd.OutOrStdout(), classes, numbers, skipped)
}

// pairs returns the two values in each row that counts, and how many rows lack one.
func (f *agreeFlags) pairs(path string) (pairs []stats.Pair, skipped int, err error) {
	columns, wanted, aliases := []string{f.human, f.judge}, []string{}, map[string]string{}
	for _, condition := range f.where {
		column, value, ok := strings.Cut(condition, "=")
		if !ok {
			return nil, 0, fmt.Errorf("--where %q is not COLUMN=VALUE", condition)
		}
		columns, wanted = append(columns, column), append(wanted, class(value))
	}
	for _, alias := range f.alias {
		from, to, ok := strings.Cut(alias, "=")
		if !ok {
			return nil, 0, fmt.Errorf("--map %q is not FROM=TO", alias)
		}
		aliases[class(from)] = class(to)
	}
	rows, err := table.Columns(path, xlsx.Read, columns)
	if err != nil {
		return nil, 0, err
	}
	read := func(value string) string {
		if to, ok := aliases[class(value)]; ok {
			return to
		}
		return class(value)
	}
	for _, row := range rows {
		switch p := (stats.Pair{Human: read(row[0]), Judge: read(row[1])}); {
		case !slices.EqualFunc(row[2:], wanted, func(value, want string) bool { return class(value) == want }):
		case p.Human == "" || p.Judge == "":
			skipped++
		default:
			pairs = append(pairs, p)
		}
	}
	if len(pairs) == 0 {
		return nil, 0, fmt.Errorf("%s: no row has a value in both columns and meets every --where", path)
	}
	return pairs, skipped, nil
}

// class returns the form in which values are compared.
func class(value string) string {
	if number, err := text.ParseNumber(text.Trim(value)); err == nil {
		return text.Number(number)
	}
	return text.Trim(text.Fold(value))
}
