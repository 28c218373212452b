package policy

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
)

// Results is what one run of a suite found.
type Results struct {
	// Cases has an entry for every selected case.
	Cases []Result
	// Filtered reports that some of the suite's cases were not selected.
	Filtered bool
	// Problems says what kept the suite from running in full, such as a dataset that
	// did not load. Any problem fails the suite.
	Problems []string
	// Shard reports that the cases are one shard of a run. Rules that need the whole
	// suite are then skipped until the shards are merged.
	Shard bool
	// Compared reports that the cases are those of a variant other than the first. They
	// need only have been measured.
	Compared bool
	// HasBaseline reports that there is a baseline. Accepted reports that this run has
	// just been written as the new one.
	HasBaseline, Accepted bool
}

// A Result is the outcome of one case. ID, Category, Segment and Tags are copied
// from the [eval.Case].
type Result struct {
	ID      string
	Outcome Outcome

	Category eval.Category
	Segment  string
	Tags     []string
	// Label, if set, makes the case a test of the judge: it passes if the judge agrees.
	Label eval.Label
	// Before is the case's outcome in the baseline, or nil if it is not there.
	Before *Outcome
	// AnswerChanged says whether its answer differs from the baseline's, or is nil if either is unknown.
	AnswerChanged *bool
	// KnownFailure reports that the case is expected to fail, which keeps it out of the pass rate.
	KnownFailure bool
	// Mutants counts the damaged copies of the case's output that were made to test
	// its evaluators. Caught counts those that failed, as they should.
	Mutants, Caught int
	// Reviewable reports that people's random sample can draw the case: it counts toward the
	// pass rate, was measured, and failed no deterministic check.
	Reviewable bool
	// Overrulable reports that judged checks decide the case. Judged is their outcome, or nil
	// if that is Outcome because no person has overruled them.
	Overrulable bool
	Judged      *Outcome
	// Blind is people's verdict on the case in the random sample, if they have given one.
	Blind eval.Label
}

// ofApp yields the unlabelled cases, which test the app and not the judge.
func (r Results) ofApp() iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for _, c := range r.Cases {
			if c.Label == "" && !yield(c) {
				return
			}
		}
	}
}

// count counts the cases in the pass rate that keep accepts, or all of them if keep is nil.
func (r Results) count(keep func(Result) bool) (passed, total int) {
	for c := range r.ofApp() {
		if c.KnownFailure || keep != nil && !keep(c) {
			continue
		}
		if total++; c.Outcome == Pass {
			passed++
		}
	}
	return passed, total
}

// undefined returns the gate for a rule that has nothing to measure. It fails,
// unless the run was filtered, which may be the cause.
func (r Results) undefined(name, reason string) Gate {
	if r.Filtered {
		return Gate{name, true, "not applied: the selected cases do not measure it"}
	}
	return Gate{name, false, reason}
}

// A Decision is the result of applying a policy to a suite.
type Decision struct {
	// Gates has one entry for each rule that was applied.
	Gates []Gate
}

// A Gate is the result of one rule of a policy.
type Gate struct {
	// Name identifies the rule, such as "pass_rate".
	Name string `json:"name"`
	// OK reports whether the suite meets the rule.
	OK bool `json:"ok"`
	// Reason explains the result, whether or not it is OK.
	Reason string `json:"reason"`
}

// Pass reports whether the suite passes: it has gates, and all of them hold.
func (d Decision) Pass() bool {
	return len(d.Gates) > 0 && !slices.ContainsFunc(d.Gates, func(g Gate) bool { return !g.OK })
}

// Decide applies the policy to one suite. The gates are ordered with the most
// fundamental first: complete, invalid, critical, mechanical, known_failure (if a
// case is marked so), pass_rate and min_cases; then, if the policy sets them, each floor,
// regression, min_kappa, min_corrected_rate and min_caught. A shard gets only those before pass_rate,
// and a compared variant only the first two.
func (p Policy) Decide(r Results) Decision {
	p = Default().Override(p)
	var ids [Pass + 1][]string
	for _, c := range r.Cases {
		ids[c.Outcome.known()] = append(ids[c.Outcome.known()], c.ID)
	}
	complete := Gate{"complete", true, "every selected case has a result"}
	if len(r.Problems) > 0 {
		complete = Gate{"complete", false, strings.Join(r.Problems, "\n")}
	}
	if !complete.OK && len(r.Cases) == 0 {
		return Decision{Gates: []Gate{complete}} // the other rules would only repeat it
	}
	gates := []Gate{
		complete,
		none(Invalid, ids[Invalid], "went unmeasured"),
		none(Critical, ids[Critical], "had a critical failure"),
		none(Mechanical, ids[Mechanical], "failed a deterministic check"),
	}
	if r.Compared {
		return Decision{gates[:2]}
	}
	if r.hasKnownFailure() {
		g := none(UnexpectedPass, ids[UnexpectedPass], "passed though marked as a known failure")
		g.Name = KnownFailure.String()
		gates = append(gates, g)
	}
	if r.Shard {
		return Decision{gates}
	}
	gates = append(gates, p.passRate(r), p.minCases(r))
	for _, f := range p.Floors.list() {
		gates = append(gates, f.gate(r))
	}
	if p.FailOnRegression != "" {
		gates = append(gates, p.regression(r))
	}
	if p.MinKappa != nil {
		gates = append(gates, p.minKappa(r))
	}
	if p.MinCorrectedRate != nil {
		gates = append(gates, p.minCorrectedRate(r))
	}
	if p.MinCaught != nil {
		gates = append(gates, p.minCaught(r))
	}
	return Decision{gates}
}

func (r Results) hasKnownFailure() bool {
	return slices.ContainsFunc(r.Cases, func(c Result) bool { return c.KnownFailure || c.Outcome == UnexpectedPass })
}

// none returns a gate that holds if ids, the cases with outcome o, is empty.
func none(o Outcome, ids []string, did string) Gate {
	if len(ids) == 0 {
		return Gate{o.String(), true, "no case " + did}
	}
	return Gate{o.String(), false, fmt.Sprintf("%s %s: %s", wording.Count(len(ids), "case"), did, wording.Some(ids))}
}

func (p Policy) passRate(r Results) Gate {
	const name = "pass_rate"
	passed, total := r.count(nil)
	switch {
	case total > 0:
		return rate(name, passed, total, "passed", p.PassRate)
	case len(r.Cases) == 0:
		return Gate{name, false, "no case ran"}
	case r.hasKnownFailure():
		return r.undefined(name, "every case of the app is a known failure, so nothing gates the suite; add a case that passes")
	case p.MinKappa != nil:
		return Gate{name, true, "not applied: every case is labelled"}
	}
	return r.undefined(name, "every case is labelled, so nothing gates the suite; set min_kappa")
}

// rate returns a gate that holds if part/whole is at least bar.
func rate(name string, part, whole int, did string, bar float64) Gate {
	// A single division is correctly rounded, so 18/20 equals 0.9 exactly.
	share := float64(part) / float64(whole)
	got, want := wording.Percents(share, bar)
	return Gate{name, share >= bar, fmt.Sprintf("%d of %d %s: %s %s the bar of %s", part, whole, did, got, relation(share, bar), want)}
}

func relation(value, bar float64) string {
	if value < bar {
		return "is below"
	}
	return "meets"
}

func (p Policy) minCases(r Results) Gate {
	if r.Filtered {
		return Gate{"min_cases", true, "not applied to a filtered run"}
	}
	_, n := r.count(nil)
	n = cmp.Or(n, len(r.Cases)) // labelled cases count only if there are no others
	return Gate{"min_cases", n >= p.MinCases, fmt.Sprintf("%s, against a minimum of %d", wording.Count(n, "case"), p.MinCases)}
}
