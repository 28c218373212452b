// Package stats holds the statistics that show how far to trust a verdict:
// confidence intervals, a paired test, trial estimators and measures of agreement.
package stats

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Alpha is the significance level of the intervals and tests.
const Alpha = 0.05

// Interval returns the 95% Clopper-Pearson interval of a share. It covers the
// true share at least that often, even for a handful of cases.
func Interval(passed, total int) [2]float64 {
	k, n := float64(passed), float64(total)
	interval := [2]float64{0, 1}
	if passed > 0 {
		interval[0] = mathext.InvRegIncBeta(k, n-k+1, Alpha/2)
	}
	if passed < total {
		interval[1] = mathext.InvRegIncBeta(k+1, n-k, 1-Alpha/2)
	}
	return interval
}

// McNemar returns the two-sided p-value of the exact paired test: the chance of
// a split at least this uneven, were each changed case as likely to break as to
// be fixed.
func McNemar(broke, fixed int) float64 {
	if broke == fixed {
		return 1
	}
	fewer, more := float64(min(broke, fixed)), float64(max(broke, fixed))
	return min(1, 2*mathext.RegIncBeta(more, fewer+1, 0.5))
}

// PassHatK estimates, without bias, the chance that k trials of a case all pass.
func PassHatK(trials, passed, k int) float64 {
	chance := 1.0
	for i := range k {
		chance *= float64(max(passed-i, 0)) / float64(trials-i)
	}
	return chance
}

// PassAtK estimates, without bias, the chance that any of k trials passes.
func PassAtK(trials, passed, k int) float64 { return 1 - PassHatK(trials, trials-passed, k) }

// Holm adjusts p-values for their number, so that the chance that any falls under
// a level by luck is at most that level.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, floor := make([]float64, len(p)), 0.0
	for rank, i := range order {
		floor = max(floor, min(1, float64(len(p)-rank)*p[i]))
		adjusted[i] = floor
	}
	return adjusted
}
