package render

import (
	"fmt"
	"io"
	"strconv"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/stats"
)

// Contrast writes two runs of a suite side by side, for a console.
func Contrast(w io.Writer, c report.Contrast) error {
	var b console
	fmt.Fprintf(&b, "\nassay: %s, B against A: %s\n", wording.Line(c.B.Suite), c.String())
	sides := sideBySide(table{head: []string{"", "A", "B"}}, c.A, c.B)
	shifts := table{head: []string{"dimension", "A", "B", "change"}}
	for _, d := range c.Dimensions {
		shifts.add(d.Name, figure(&d.Before, 2), figure(&d.After, 2), shifted(d))
	}
	cases := changes("", c.Comparison)
	cases.rows = cases.rows[1:] // the first row repeats the heading
	b.tables(sides, shifts, cases)
	_, err := b.WriteTo(w)
	return err
}

// Agreement writes how a column of verdicts agrees with one of labels, for a
// console. numbers is nil unless every value is a number.
func Agreement(w io.Writer, classes stats.Confusion, numbers *stats.Correlation, skipped int) error {
	a := classes.Agreement()
	var facts table
	facts.add("n", strconv.Itoa(a.N))
	if skipped > 0 {
		facts.add("skipped", wording.Count(skipped, "row")+" with a blank in either column")
	}
	add := func(name string, f *float64) { facts.add(name, figure(f, 4)) }
	add("accuracy", a.Accuracy)
	add("kappa", a.Kappa)
	add("macro_precision", a.MacroPrecision)
	add("macro_recall", a.MacroRecall)
	add("macro_f1", a.MacroF1)
	if numbers != nil {
		add("pearson", numbers.Pearson)
		add("spearman", numbers.Spearman)
		add("kendall_tau_b", numbers.KendallTauB)
		add("rmse", numbers.RMSE)
		add("quadratic_kappa", numbers.QuadraticKappa)
	}
	counts := table{head: []string{`human \ judge`}}
	if names := classes.Classes(); len(names) <= maxRows/2 {
		for _, human := range names {
			counts.head = append(counts.head, wording.Clip(human, 20))
			row := []string{wording.Clip(human, 20)}
			for _, judge := range names {
				row = append(row, strconv.Itoa(classes[stats.Pair{Human: human, Judge: judge}]))
			}
			counts.add(row...)
		}
	}
	var b console
	b.tables(facts, counts)
	_, err := b.WriteTo(w)
	return err
}
