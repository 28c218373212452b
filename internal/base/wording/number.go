package wording

import (
	"cmp"
	"slices"
	"strconv"
)

// Number formats f with all the digits that it has, and no exponent.
func Number(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// Against formats f briefly, but with enough digits to show on which side of
// each bar it lies.
func Against(f float64, bars ...float64) string { return shortest(f, 2, bars...) }

// Percent formats a share from 0 to 1. It never rounds to 100% or 0%.
func Percent(share float64) string { return shortest(round(share*100, 12), 1, 0, 100) + "%" }

// Percents formats a share and the bar that it is held to, so that they look
// equal only if they are.
func Percents(share, bar float64) (string, string) {
	share, bar = round(share*100, 12), round(bar*100, 12)
	return shortest(share, 1, 0, 100, bar) + "%", Number(bar) + "%"
}

// shortest rounds f to as few decimals, from the given number up, as leave it
// on the same side of every mark.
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

// Column returns the letters by which a spreadsheet calls column n, from 1.
func Column(n int) (letters string) {
	for ; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters
}
