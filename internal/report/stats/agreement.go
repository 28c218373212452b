package stats

import (
	"maps"
	"math"
	"slices"
)

// A Pair is the classes that a person and a judge gave one item.
type Pair struct{ Human, Judge string }

// A Confusion counts the items of each pair.
type Confusion map[Pair]int

// An Agreement measures a judge against people. An undefined figure is nil.
type Agreement struct {
	N        int      `json:"n"`
	Accuracy *float64 `json:"accuracy"`
	// Kappa is Cohen's: 1 is perfect, and 0 is no better than chance.
	Kappa *float64 `json:"kappa"`
	// The macro figures are plain means over every class that either side used.
	// A class that one side never used scores 0.
	MacroPrecision *float64 `json:"macro_precision"`
	MacroRecall    *float64 `json:"macro_recall"`
	MacroF1        *float64 `json:"macro_f1"`
}

// Classes returns every class that either side used, in order.
func (c Confusion) Classes() []string {
	seen := map[string]bool{}
	for pair := range c {
		seen[pair.Human], seen[pair.Judge] = true, true
	}
	return slices.Sorted(maps.Keys(seen))
}

// Agreement computes the measures of agreement from the counts.
func (c Confusion) Agreement() Agreement {
	byHuman, byJudge := map[string]float64{}, map[string]float64{}
	var n float64
	for pair, count := range c {
		byHuman[pair.Human] += float64(count)
		byJudge[pair.Judge] += float64(count)
		n += float64(count)
	}
	var agreed, byChance, precision, recall, f1 float64
	classes := c.Classes()
	for _, class := range classes {
		both, human, judge := float64(c[Pair{class, class}]), byHuman[class], byJudge[class]
		agreed += both
		byChance += human * judge
		precision += both / max(judge, 1)
		recall += both / max(human, 1)
		f1 += 2 * both / max(human+judge, 1)
	}
	k := float64(len(classes))
	return Agreement{
		N:        int(n),
		Accuracy: Ratio(agreed, n),
		// One division of whole numbers, so that a kappa of 0.6 meets a bar of 0.6.
		Kappa:          Ratio(n*agreed-byChance, n*n-byChance),
		MacroPrecision: Ratio(precision, k),
		MacroRecall:    Ratio(recall, k),
		MacroF1:        Ratio(f1, k),
	}
}

// Ratio returns a/b, or nil if that is not a number.
func Ratio(a, b float64) *float64 { return defined(a / b) }

func defined(f float64) *float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil
	}
	return &f
}
