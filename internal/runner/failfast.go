package runner

import (
	"fmt"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// A brake ends a run under failfast, once no result of the remaining cases could make it pass.
// A nil brake never does.
type brake struct {
	variant *report.Variant
	bar     float64 // the pass rate, or 0 if it stops nothing

	mu sync.Mutex
	// total counts the cases that may yet be in the pass rate. Too high a count only stops
	// the run later, so it has those of other shards, and those that the host may not select.
	total, failed int
	cause         string
	held          bool // a case was kept from starting
}

// newBrake returns the brake for p, which must still have its cases.
func newBrake(p *plan.Suite, selects func(*eval.Case) bool) *brake {
	if !p.FailFast {
		return nil
	}
	b := &brake{variant: p.Variant}
	if !p.Mode.Offline() && !p.Variant.Exempt() { // a replay is free, and says more if it is whole
		b.bar = p.Policy.PassRate
	}
	for _, c := range p.Cases {
		if rated(&c.Case) && (selects == nil || selects(&c.Case)) {
			b.total++
		}
	}
	return b
}

// rated reports whether c counts toward the pass rate.
func rated(c *eval.Case) bool { return c.Label == "" && c.KnownFailure == "" }

// holds reports whether the next case must not start. Those under way go on, so that
// what they have paid for is recorded whole.
func (b *brake) holds() bool {
	if b == nil {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held = b.cause != ""
	return b.held
}

// add counts the result of c, which is nil if the host did not select it.
func (b *brake) add(c *eval.Case, result *report.Case) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.cause != "":
	case result == nil:
		if rated(c) {
			b.total--
		}
	case result.Stopped: // the run has ended for another cause
	case b.variant.Blocks(result.Outcome()):
		b.cause = "a case had the outcome " + result.Outcome().String()
	case rated(c):
		if result.Outcome() != policy.Pass {
			b.failed++
		}
		// The same division as the gate's, so that the two never differ by a rounding.
		if best := b.total - b.failed; float64(best)/float64(b.total) < b.bar {
			got, want := wording.Percents(float64(best)/float64(b.total), b.bar)
			b.cause = fmt.Sprintf("at most %d of %d could pass, and %s is below the bar of %s", best, b.total, got, want)
		}
	}
}

// explain returns result with why it was cut short, if it was.
func (b *brake) explain(result *report.Suite) *report.Suite {
	if b == nil || !b.held {
		return result
	}
	why := "failfast stopped the run: " + b.cause
	if !result.Verdict.Red() {
		return result.WithProblem(why) // a shard, which has no pass_rate rule to fail
	}
	result.Notes = append(result.Notes, why)
	return result
}
