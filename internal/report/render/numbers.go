package render

import (
	"fmt"
	"strconv"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

func outOf(part, whole int) string { return fmt.Sprintf("%d of %d", part, whole) }

func interval(r report.Rate) string {
	return wording.Percent(r.Interval[0]) + " to " + wording.Percent(r.Interval[1])
}

func percent(share *float64) string {
	if share == nil {
		return "undefined"
	}
	return wording.Percent(*share)
}

func figure(f *float64, decimals int) string {
	if f == nil {
		return "undefined"
	}
	return strconv.FormatFloat(*f, 'f', decimals, 64)
}

// dollars formats a cost, or "unknown" for nil. A small cost never rounds to zero.
func dollars(usd *float64) string {
	switch {
	case usd == nil:
		return "unknown"
	case *usd >= 1 || *usd == 0:
		return fmt.Sprintf("$%.2f", *usd)
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(*usd, 'g', 3, 64), 64)
	return "$" + wording.Number(short)
}

func milliseconds(ms *float64) string {
	if ms == nil {
		return "unknown"
	}
	return wording.Against(*ms) + " ms"
}
