package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/table"
	"example.com/assay/internal/report/stats"
)

// ratings holds the pairs to compare, the line of each, and how many rows were
// skipped for a blank value.
type ratings struct {
	pairs   []stats.Pair
	lines   []int
	skipped int
	// unlabelled holds the judge's verdicts in the skipped rows whose human cell is empty.
	unlabelled []string
}

func (f *agreeFlags) read(path string) (r ratings, _ error) {
	columns, wanted, aliases := []string{f.human, f.judge}, []string{}, map[string]string{}
	for _, condition := range f.where {
		column, value, ok := strings.Cut(condition, "=")
		if !ok {
			return r, fmt.Errorf("--where %q is not COLUMN=VALUE", condition)
		}
		columns, wanted = append(columns, column), append(wanted, class(value))
	}
	for _, alias := range f.alias {
		from, to, ok := strings.Cut(alias, "=")
		if !ok {
			return r, fmt.Errorf("--map %q is not FROM=TO", alias)
		}
		aliases[class(from)] = class(to)
	}
	rows, err := table.Columns(path, xlsx.Read, columns)
	if err != nil {
		return r, err
	}
	read := func(value string) string {
		value = class(value)
		if to, ok := aliases[value]; ok {
			return to
		}
		return value
	}
	for _, row := range rows {
		switch p := (stats.Pair{Human: read(row.Cells[0]), Judge: read(row.Cells[1])}); {
		case !slices.EqualFunc(row.Cells[2:], wanted, func(value, want string) bool { return class(value) == want }):
		case p.Human == "" || p.Judge == "":
			if r.skipped++; p.Judge != "" && class(row.Cells[0]) == "" { // not one that --map has skipped
				r.unlabelled = append(r.unlabelled, p.Judge)
			}
		default:
			r.pairs, r.lines = append(r.pairs, p), append(r.lines, row.Line)
		}
	}
	if len(r.pairs) == 0 {
		return r, fmt.Errorf("%s: no row has a value in both columns and meets every --where", path)
	}
	shareVocabulary(r.pairs)
	return r, nil
}

var meaning = map[string]string{
	"pass": "pass", "yes": "pass", "y": "pass", "true": "pass", "1": "pass",
	"fail": "fail", "no": "fail", "n": "fail", "false": "fail", "0": "fail",
}

// corrected estimates the pass rate that people would give all the rows. It returns nil if they
// have labelled every row, and an error if a value is neither a pass nor a fail.
func (r ratings) corrected() (*stats.Corrected, error) {
	if r.unlabelled == nil {
		return nil, nil
	}
	pairs := slices.Clone(r.pairs)
	for _, judge := range r.unlabelled {
		pairs = append(pairs, stats.Pair{Judge: judge})
	}
	strata := map[string]*stats.Stratum{"pass": {}, "fail": {}}
	for _, p := range pairs {
		var label *bool
		for _, value := range []string{p.Human, p.Judge} {
			if value != "" && meaning[value] == "" {
				return nil, fmt.Errorf("%s is neither pass nor fail", wording.Quote(value))
			}
		}
		if p.Human != "" {
			label = new(meaning[p.Human] == "pass")
		}
		strata[meaning[p.Judge]].Add(label)
	}
	return stats.Correct(*strata["pass"], *strata["fail"], 0), nil
}

// shareVocabulary rewrites the judge's column in the human column's words, so that
// yes and no can agree with pass and fail. It changes nothing unless each column
// uses at most one word for each meaning.
func shareVocabulary(pairs []stats.Pair) {
	human, judge := map[string]string{}, map[string]string{} // each column's word for a meaning
	for _, p := range pairs {
		h, j := meaning[p.Human], meaning[p.Judge]
		if h == "" || j == "" || cmp.Or(human[h], p.Human) != p.Human || cmp.Or(judge[j], p.Judge) != p.Judge {
			return
		}
		human[h], judge[j] = p.Human, p.Judge
	}
	for i, p := range pairs {
		pairs[i].Judge = cmp.Or(human[meaning[p.Judge]], p.Judge)
	}
}

// class returns the form in which values are compared.
func class(value string) string {
	if number, err := text.ParseNumber(text.Trim(value)); err == nil {
		return wording.Number(number)
	}
	return text.Trim(naming.Fold(value))
}
