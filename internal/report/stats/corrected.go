package stats

import "math"

// A Stratum is the cases that got one verdict from the judge, and people's verdicts on a random sample of them.
type Stratum struct {
	Cases int
	// Labelled counts the sample, and Passed those of it that people passed.
	Labelled, Passed int
}

// Add counts a case. label is nil if it is not in the sample, or else says whether people passed it.
func (s *Stratum) Add(label *bool) {
	if s.Cases++; label != nil {
		if s.Labelled++; *label {
			s.Passed++
		}
	}
}

// A Corrected is an estimate of the pass rate that people would give, with its 95% interval.
type Corrected struct {
	Rate     float64    `json:"corrected_rate"`
	Interval [2]float64 `json:"corrected_interval"`
}

// z is the normal distribution's quantile at 1 - Alpha/2.
const z = 1.959963984540054

// Correct weighs people's pass rate among the cases that the judge passed, and among those
// that it failed, by how many there are of each. held counts more cases, which fail whatever
// people say. It returns nil if there is no label.
//
// The interval adds one pass and one fail to each stratum, so it has width even if all labels agree.
func Correct(passed, failed Stratum, held int) *Corrected {
	if passed.Labelled+failed.Labelled == 0 {
		return nil
	}
	total := float64(passed.Cases + failed.Cases + held)
	var passes, centre, squares, variance float64
	for _, s := range []struct {
		Stratum
		unlabelled float64 // the rate if it has no label, which gives the judge no benefit of the doubt
	}{{passed, 0.5}, {failed, 0}} {
		cases, n, k := float64(s.Cases), float64(s.Labelled), float64(s.Passed)
		if n > 0 {
			passes += cases * k / n
		} else {
			passes += cases * s.unlabelled
		}
		weight, share := cases/total, (k+1)/(n+2)
		centre += weight * share
		squares += weight * share * share
		variance += weight * weight * share * (1 - share) / (n + 2)
	}
	variance += (squares - centre*centre) / total // the weights are estimates too
	rate, reach := passes/total, z*math.Sqrt(variance)
	return &Corrected{Tidy(rate), [2]float64{Tidy(max(0, min(rate, centre-reach))), Tidy(min(1, max(rate, centre+reach)))}}
}

// Tidy drops the last digits of an estimate, which differ between processors.
func Tidy(f float64) float64 { return math.Round(f*1e9) / 1e9 }
