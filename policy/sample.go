package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report/stats"
)

// SampleOrder returns the indexes of the cases that people's random sample draws on, in the
// order in which to label them. The order comes from a hash of each id, so nobody chooses
// it, and it survives filters, shards and new cases.
func (r Results) SampleOrder() (order []int) {
	keys := make([]uint64, len(r.Cases))
	for i, c := range r.Cases {
		if c.Reviewable {
			sum := sha256.Sum256([]byte("sample\n" + c.ID)) // changing it would discard users' samples
			order, keys[i] = append(order, i), binary.BigEndian.Uint64(sum[:])
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return order
}

// A Sample is people's blind verdicts on a random sample of a run, and the pass rate that follows.
type Sample struct {
	// N counts the verdicts that are used, of the Population that could have one.
	N, Population int
	// Gaps lists the cases with no verdict that come before one with a verdict. Verdicts after the
	// first gap are not used: the cases that a person skips, or whose answer changes, are not random.
	Gaps []string
	// Rate estimates the pass rate that people would give, and Interval is its 95% interval.
	// They mean nothing if N is 0.
	Rate     float64
	Interval [2]float64
}

// Sample corrects the pass rate for the judge's errors. It starts from the judge's own
// verdicts, so a case that people have overruled is not corrected twice.
func (r Results) Sample() (s Sample) {
	if !slices.ContainsFunc(r.Cases, func(c Result) bool { return c.Blind != "" }) {
		return s
	}
	var (
		passed, failed stats.Stratum
		missing        []string
	)
	for _, i := range r.SampleOrder() {
		c, label := r.Cases[i], (*bool)(nil)
		switch s.Population++; {
		case c.Blind == "":
			missing = append(missing, c.ID)
		case missing != nil:
			s.Gaps = missing
		default:
			s.N, label = s.N+1, new(c.Blind == eval.Good)
		}
		if c.judgePassed() {
			passed.Add(label)
		} else {
			failed.Add(label)
		}
	}
	_, total := r.count(nil)
	if corrected := stats.Correct(passed, failed, total-s.Population); corrected != nil {
		s.Rate, s.Interval = corrected.Rate, corrected.Interval
	}
	return s
}

func (c Result) judgePassed() bool { return *cmp.Or(c.Judged, &c.Outcome) == Pass }

// minSample is the fewest verdicts that can gate a run, unless they cover it.
const minSample = 30

func (p Policy) minCorrectedRate(r Results) Gate {
	const name = "min_corrected_rate"
	s, bar := r.Sample(), *p.MinCorrectedRate
	if s.N == 0 || s.N < min(minSample, s.Population) {
		remedy := "label more in the HTML report's random sample"
		if s.Gaps != nil {
			remedy = "in the HTML report's random sample, label " + wording.Some(s.Gaps)
		}
		return r.undefined(name, fmt.Sprintf("the corrected rate needs %d blind verdicts, or one on every case, and has %d; %s", minSample, s.N, remedy))
	}
	got, want := wording.Percents(s.Rate, bar)
	return Gate{name, s.Rate >= bar, fmt.Sprintf("corrected by %s, the pass rate of %s %s the bar of %s", wording.Count(s.N, "blind verdict"), got, relation(s.Rate, bar), want)}
}
