package stats

import (
	"cmp"
	"math"
	"slices"
)

// A Correlation measures a judge's numbers against people's. An undefined figure is nil.
type Correlation struct {
	Pearson     *float64 `json:"pearson"`
	Spearman    *float64 `json:"spearman"`
	KendallTauB *float64 `json:"kendall_tau_b"`
	RMSE        *float64 `json:"rmse"`
	// QuadraticKappa weighs each disagreement by the square of its size.
	QuadraticKappa *float64 `json:"quadratic_kappa"`
}

// Correlate compares two lists of the same length.
func Correlate(x, y []float64) Correlation {
	if len(x) == 0 {
		return Correlation{}
	}
	var squares float64
	for i := range x {
		squares += (x[i] - y[i]) * (x[i] - y[i])
	}
	n, m := float64(len(x)), momentsOf(x, y)
	return Correlation{
		Pearson:        m.correlation(),
		Spearman:       momentsOf(ranks(x), ranks(y)).correlation(),
		KendallTauB:    tauB(x, y),
		RMSE:           defined(math.Sqrt(squares / n)),
		QuadraticKappa: Ratio(2*m.xy, m.xx+m.yy+n*m.gap*m.gap),
	}
}

// moments are the sums of products about the means, and the gap between the means.
type moments struct{ xx, yy, xy, gap float64 }

func momentsOf(x, y []float64) moments {
	meanX, meanY := mean(x), mean(y)
	m := moments{gap: meanX - meanY}
	for i := range x {
		dx, dy := x[i]-meanX, y[i]-meanY
		m.xx, m.yy, m.xy = m.xx+dx*dx, m.yy+dy*dy, m.xy+dx*dy
	}
	return m
}

func (m moments) correlation() *float64 { return defined(max(-1, min(1, m.xy/math.Sqrt(m.xx*m.yy)))) }

// mean uses a running mean, which is exact for a constant list. Rounding error
// would give that list a correlation, which must be undefined.
func mean(values []float64) (m float64) {
	for i, v := range values {
		m += (v - m) / float64(i+1)
	}
	return m
}

// ranks gives tied values the mean of their places.
func ranks(values []float64) []float64 {
	sorted, r := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
		r[i] = float64(first+end+1) / 2
	}
	return r
}

// tauB is Knight's method, which counts discordant pairs while it sorts.
func tauB(x, y []float64) *float64 {
	points := make([][2]float64, len(x))
	for i := range x {
		points[i] = [2]float64{x[i], y[i]}
	}
	slices.SortFunc(points, func(a, b [2]float64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	xs, ys := make([]float64, len(x)), make([]float64, len(x))
	for i, p := range points {
		xs[i], ys[i] = p[0], p[1]
	}
	discordant := inversions(ys, make([]float64, 0, len(ys)))
	all, tiedX, tiedY := float64(len(x))*float64(len(x)-1)/2, tiedPairs(xs), tiedPairs(ys)
	return Ratio(all-tiedX-tiedY+tiedPairs(points)-2*discordant, math.Sqrt((all-tiedX)*(all-tiedY)))
}

func tiedPairs[T comparable](sorted []T) (pairs float64) {
	earlier := 0.0
	for i := 1; i < len(sorted); i++ {
		if earlier++; sorted[i] != sorted[i-1] {
			earlier = 0
		}
		pairs += earlier
	}
	return pairs
}

// inversions merge-sorts values, and returns how many pairs were out of order.
func inversions(values, scratch []float64) (n float64) {
	if len(values) < 2 {
		return 0
	}
	left, right := values[:len(values)/2], values[len(values)/2:]
	n = inversions(left, scratch) + inversions(right, scratch)
	for len(left) > 0 && len(right) > 0 {
		if left[0] <= right[0] {
			scratch, left = append(scratch, left[0]), left[1:]
		} else {
			scratch, right, n = append(scratch, right[0]), right[1:], n+float64(len(left))
		}
	}
	copy(values, append(scratch, left...)) // what is left of right is in place
	return n
}
