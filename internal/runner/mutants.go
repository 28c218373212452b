package runner

import (
	"cmp"
	"context"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/mutate"
	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
	"example.com/assay/policy"
)

// mutants grades damaged copies of good, which is the passing output of c. In a
// conversation, it is the last turn that is damaged.
func (r *run) mutants(ctx context.Context, c *dataset.Case, good measurement, tape *fixture.Tape) (list []report.Mutant) {
	unmeasured := func(kind, change string, m measurement) {
		list = append(list, report.Mutant{Kind: kind, Fate: report.Unmeasured, Change: change, Remedy: m.reason()})
	}
	var other measurement
	if d := r.donorFor(c); d != nil {
		// Its app runs again here, so that no mutant depends on which other cases were selected.
		own := tape.Trial(1)
		if other = r.attempt(ctx, d, own, func(ctx context.Context) measurement {
			whole, err := d.Whole()
			if err != nil {
				return measurement{err: err}
			}
			return asReplayed(r.answer(ctx, r.target(d), trialOf(whole, 0).Case, own), own)
		}); other.err != nil {
			unmeasured(mutate.Swap, "the answer to "+text.Quote(d.ID)+" was wanted", other)
		}
	}
	out := *good.output
	if len(good.steps) > 0 {
		out = good.steps[len(good.steps)-1].out
	}
	for _, mutant := range mutate.All(out, other.output) {
		own := tape.Trial(0)
		switch m := r.attempt(ctx, c, own, func(ctx context.Context) measurement {
			return r.measure(ctx, nil, answered(c, good.steps, mutant.Output), own)
		}); m.outcome {
		case policy.Invalid:
			unmeasured(mutant.Kind, mutant.Change, m)
		case policy.Pass:
			list = append(list, report.Mutant{Kind: mutant.Kind, Fate: report.Survived, Change: mutant.Change, Remedy: mutant.Check})
		default:
			list = append(list, report.Mutant{Kind: mutant.Kind, Fate: report.Caught})
		}
	}
	for i, m := range list {
		list[i].Change, list[i].Remedy = tape.Scrub(m.Change), text.Clip(tape.Scrub(m.Remedy), maxReason)
	}
	return list
}

// answered returns c with ready outputs: those of its steps, and last at the end.
func answered(c *dataset.Case, steps []step, last eval.Output) *dataset.Case {
	ready := *c
	if len(steps) == 0 {
		ready.Output = &last
		return &ready
	}
	ready.Turns = slices.Clone(c.Turns)
	for i := range steps {
		ready.Turns[i].Output = &steps[i].out
	}
	ready.Turns[len(steps)-1].Output = &last
	return &ready
}

// A donor is a case whose answer can stand in for another's.
type donor struct {
	hash uint64
	*dataset.Case
}

// donorsAmong puts the cases on a ring, where one that is added or removed changes
// the donor of its neighbours alone, and cases that are alike lie far apart.
func donorsAmong(cases []*dataset.Case) (ring []donor) {
	for _, c := range cases {
		if c.Label == "" && len(c.Turns) == 0 && c.Category != eval.Negative && c.Category != eval.Adversarial {
			ring = append(ring, donor{hashOf(c.ID), c})
		}
	}
	slices.SortFunc(ring, func(a, b donor) int { return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.ID, b.ID)) })
	return ring
}

// donorFor returns the next case on the ring that asks something else, or nil.
func (s *Suite) donorFor(c *dataset.Case) *dataset.Case {
	ring := s.donors
	at, _ := slices.BinarySearchFunc(ring, hashOf(c.ID), func(d donor, hash uint64) int { return cmp.Compare(d.hash, hash) })
	for i := range min(len(ring), 20) {
		if d := ring[(at+i)%len(ring)]; d.ID != c.ID && (d.Input != c.Input || c.Input == "") {
			return d.Case
		}
	}
	return nil
}
