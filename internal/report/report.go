// Package report holds the results of a run, stores them as evaluation.json,
// and shows them. Every view is drawn from the one [Report].
package report

import (
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/cost"
	"example.com/assay/policy"
)

// version is that of evaluation.json, which users keep.
const version = 1

// A Verdict is the finding on a run or a suite.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Incomplete Verdict = "incomplete" // the run has not ended, or was killed
)

// A Report is one run of one package.
type Report struct {
	Version int      `json:"version"`
	Verdict Verdict  `json:"verdict"`
	Reason  string   `json:"reason"`
	Suites  []*Suite `json:"suites"`
}

// New returns the report on suites that have been decided. It passes if there
// are some and each of them does.
func New(suites []*Suite) *Report {
	r := &Report{Version: version, Verdict: Fail, Reason: "no suite ran", Suites: suites}
	if i := slices.IndexFunc(suites, func(s *Suite) bool { return s.Verdict != Pass }); i >= 0 {
		r.Reason = suites[i].Name + ": " + suites[i].Reason
	} else if len(suites) == 1 {
		r.Verdict, r.Reason = Pass, suites[0].Name+": "+suites[0].Reason
	} else if len(suites) > 1 {
		r.Verdict, r.Reason = Pass, fmt.Sprintf("all %d suites passed", len(suites))
	}
	return r
}

// A Suite is the result of one suite. [Suite.Decide] derives its verdict and
// figures from its cases, its problems and its policy.
type Suite struct {
	Name     string  `json:"name"`
	Verdict  Verdict `json:"verdict"`
	Reason   string  `json:"reason"`
	Filtered bool    `json:"filtered"`
	Total    int     `json:"total"`
	Passed   int     `json:"passed"`
	PassRate float64 `json:"pass_rate"`
	// Failures counts the cases of each class of failure.
	Failures map[policy.Outcome]int `json:"failures"`
	Gates    []policy.Gate          `json:"gates"`

	// Problems says what kept the suite from running in full.
	Problems []string `json:"problems,omitzero"`
	// Notes are for a reader who might otherwise misjudge the verdict.
	Notes []string `json:"notes,omitzero"`

	Mode   string        `json:"mode,omitzero"`
	Judge  string        `json:"judge,omitzero"`
	Usage  cost.Ledger   `json:"usage"`
	Policy policy.Policy `json:"policy"`
	// Record is the command that records what is missing, if anything is.
	Record string `json:"record,omitzero"`

	Dimensions []Dimension `json:"dimensions"`
	Categories []Group     `json:"categories"`
	Segments   []Group     `json:"segments"`

	Cases []*Case `json:"cases"`
}

// A Dimension sums up the ratings of one dimension.
type Dimension struct {
	Name   string  `json:"name"`
	Gating bool    `json:"gating"`
	Rated  int     `json:"rated"`
	Below  int     `json:"below"` // ratings under the bar
	Mean   float64 `json:"mean"`
	Min    float64 `json:"min"`
}

// A Group sums up the cases of one category or segment.
type Group struct {
	Name     string  `json:"name"`
	Total    int     `json:"total"`
	Passed   int     `json:"passed"`
	PassRate float64 `json:"pass_rate"`
}

// A Case is the result of one case.
type Case struct {
	ID string `json:"id"`
	// Verdict is pass, fail or invalid.
	Verdict eval.Verdict `json:"verdict"`
	// Failure names the class of a failure, and is nil for a pass.
	Failure *policy.Outcome `json:"failure,omitzero"`
	// Reason is an excerpt of why it did not pass.
	Reason string `json:"reason,omitzero"`
	// Stopped marks a case that the end of the run cut short.
	Stopped bool `json:"stopped,omitzero"`
	// Rerun is the command that runs it alone, and Record the one that records
	// what it lacks.
	Rerun  string `json:"rerun,omitzero"`
	Record string `json:"record,omitzero"`

	Source   string             `json:"source"`
	Category eval.Category      `json:"category,omitzero"`
	Segment  string             `json:"segment,omitzero"`
	Tags     []string           `json:"tags,omitzero"`
	Critical bool               `json:"critical,omitzero"`
	Scores   map[string]float64 `json:"scores,omitzero"`
	Usage    cost.Ledger        `json:"usage,omitzero"`
	// Planned lists the calls that had no recording.
	Planned []cost.Planned `json:"unrecorded_calls,omitzero"`

	// Agent is the model's grade of a scenario, if it gave one.
	Agent *eval.AgentGrade `json:"agent_evaluation,omitzero"`

	// Detail is nil once the case is in a [Spool].
	*Detail

	spooled extent
}

// Detail is the part of a case's result that can be large.
type Detail struct {
	Input   string       `json:"input"`
	Output  *eval.Output `json:"output,omitzero"`
	PerRule []eval.Score `json:"perRule"`
}

// SetOutcome sets the verdict and the failure.
func (c *Case) SetOutcome(o policy.Outcome) {
	switch o {
	case policy.Pass:
		c.Verdict, c.Failure = eval.Pass, nil
	case policy.Invalid:
		c.Verdict, c.Failure = eval.Invalid, &o
	default:
		c.Verdict, c.Failure = eval.Fail, &o
	}
}

// Outcome is the inverse of [Case.SetOutcome].
func (c *Case) Outcome() policy.Outcome {
	switch {
	case c.Verdict == eval.Pass && c.Failure == nil:
		return policy.Pass
	case c.Verdict == eval.Fail && c.Failure != nil && *c.Failure != policy.Pass:
		return *c.Failure
	}
	return policy.Invalid
}
