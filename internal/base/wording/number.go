package wording

import (
	"cmp"
	"slices"
	"strconv"
)

// Number formats f with all the digits that it has, and no exponent.
func Number(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// Against formats f briefly, but with enough digits to show whether it is above or
// below each of the thresholds in bars.
func Against(f float64, bars ...float64) string { return shortest(f, 2, bars...) }

// Percent formats a fraction from 0 to 1 as a percentage. Only exactly 0 and 1
// appear as 0% and 100%.
func Percent(share float64) string { return shortest(round(share*100, 12), 1, 0, 100) + "%" }

// Percents formats a fraction and its threshold as percentages, with enough digits
// that they look equal only if they are.
func Percents(share, bar float64) (string, string) {
	share, bar = round(share*100, 12), round(bar*100, 12)
	return shortest(share, 1, 0, 100, bar) + "%", Number(bar) + "%"
}

// shortest rounds f to the fewest decimals, at least the given number, that keep
// it on the same side of every mark.
func shortest(f float64, decimals int, marks ...float64) string {
	for ; decimals < 17; decimals++ {
		short := round(f, decimals)
		crosses := func(mark float64) bool { return cmp.Compare(short, mark) != cmp.Compare(f, mark) }
		if !slices.ContainsFunc(marks, crosses) {
			return Number(short)
		}
	}
	return Number(f)
}

func round(f float64, decimals int) float64 {
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'f', decimals, 64), 64)
	return f
}

// Column returns the spreadsheet name of column n, where 1 is A.
func Column(n int) (letters string) {
	for ; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters
}
