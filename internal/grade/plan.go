// Package grade turns the app's output for a case into an outcome. It runs the rubric, the
// evaluators, the dimension judge and the agent judge, and counts the votes of a panel.
package grade

import (
	"context"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/drive"
	"example.com/assay/policy"
)

// A Grader holds the policy, evaluators and models that all the cases of a suite share.
type Grader struct {
	policy     policy.Policy
	evaluators []eval.Evaluator
	dimensions map[eval.Category]rule
	Models
}

// New returns the grader of a suite. evaluators are those given in Go, which grade every case.
func New(p policy.Policy, evaluators []eval.Evaluator) *Grader {
	return &Grader{policy: p, evaluators: evaluators, dimensions: dimensionRules(p)}
}

// A Plan is how one case is graded.
type Plan struct {
	*Grader
	// Labels, if set, returns the examples that [eval.FromLabels] stands for.
	Labels func() []eval.Example
	// rules are in the order in which reports show them.
	rules      []rule
	judgesOnly bool
}

// A rule is an evaluator in a plan, with when and on what it runs.
type rule struct {
	eval.Evaluator
	// step is the step of the case that the rule grades, from 1, or 0 for the whole case.
	step int
	// find, if set, replaces Run, and also stores findings.
	find func(context.Context, eval.Case, eval.Output, *Findings) (eval.Score, error)
	// explain, if set, formats the reason for a failure.
	explain func(eval.Score) string
	// last makes the rule run after the others, and only if they all pass.
	last bool
	// secondary marks a rule that is not enough to gate a case by itself. See [Plan.Gates].
	secondary bool
}

// For returns the plan for c. shared holds the evaluators from the header of c's file.
func (g *Grader) For(c *eval.Case, shared []eval.Evaluator, steps []drive.Step) Plan {
	p := Plan{Grader: g, rules: make([]rule, 0, len(shared)+len(g.evaluators)+len(c.Evaluators))}
	// In the agent mode the model decides, and the evaluators are only reported.
	reportOnly := c.Grading.Mode == eval.Agent
	for i := range steps {
		first := len(p.rules)
		p.add(false, g.rubric(&steps[i].Case)...)
		p.add(reportOnly, steps[i].Case.Evaluators...)
		for j := first; j < len(p.rules); j++ {
			p.rules[j].step, p.rules[j].Name = i+1, steps[i].Name+": "+p.rules[j].String()
		}
	}
	p.add(false, g.rubric(c)...)
	for _, e := range shared {
		if e.Name == "" || !slices.ContainsFunc(g.evaluators, func(given eval.Evaluator) bool { return given.Name == e.Name }) {
			p.add(reportOnly, e)
		}
	}
	p.add(reportOnly, g.evaluators...)
	p.add(reportOnly, c.Evaluators...)
	if r, ok := g.dimensions[c.Category]; ok {
		p.rules = append(p.rules, r)
	}
	if asksAgentJudge(c) {
		p.rules = append(p.rules, agentRule(g.policy, c.Grading.Mode))
	}
	return p
}

func (p *Plan) add(reportOnly bool, evaluators ...eval.Evaluator) {
	for _, e := range evaluators {
		if reportOnly {
			e.Severity, e.Required = eval.Report, false
		}
		p.rules = append(p.rules, rule{Evaluator: e})
	}
}

// JudgesOnly returns p with only the judged rules that gate. It is for a labelled
// case, which tests the judge.
func (p Plan) JudgesOnly() Plan {
	p.rules = slices.DeleteFunc(slices.Clone(p.rules), func(r rule) bool { return r.Needs == 0 || r.Severity == eval.Report })
	for i := range p.rules {
		p.rules[i].secondary = p.rules[i].secondary && !p.rules[i].last // with the checks removed, a hybrid agent judge gates by itself
	}
	p.judgesOnly = true
	return p
}

// Needs lists the models that grading calls.
func (p Plan) Needs() (needs eval.Needs) {
	for i := range p.rules {
		needs |= p.rules[i].Needs
	}
	return needs
}

// Gates reports whether any rule can fail the case for the quality of its answer.
func (p Plan) Gates() bool {
	return slices.ContainsFunc(p.rules, func(r rule) bool { return !r.secondary && r.Severity != eval.Report })
}

// Check returns the reasons, if any, why c and its steps cannot be graded.
func (p Plan) Check(c *eval.Case, steps []drive.Step) (errs []error) {
	for i := range p.rules {
		r, subject := &p.rules[i], c
		if r.step > 0 {
			subject = &steps[r.step-1].Case
		}
		if r.find == nil {
			if err := r.Check(*subject); err != nil {
				errs = append(errs, err)
			}
		}
	}
	return errs
}

// Has reports whether the plan has an evaluator of that type, at any depth.
func (p Plan) Has(kind string) bool {
	var is func(e eval.Evaluator) bool
	is = func(e eval.Evaluator) bool { return e.Type == kind || slices.ContainsFunc(e.Children, is) }
	return slices.ContainsFunc(p.rules, func(r rule) bool { return is(r.Evaluator) })
}
