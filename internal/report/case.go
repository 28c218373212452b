package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/policy"
)

// A Case is the result of one case. If it had several trials, its reason, scores
// and output come from the first trial with the same outcome as the case.
type Case struct {
	Summary
	// Detail is nil once the case is spooled. [Case.JSON] still has it.
	*Detail

	spool   *spool.File
	spooled spool.Extent
}

// A Summary is the part of a case's result that stays in memory.
type Summary struct {
	ID string `json:"id"`
	// Verdict is pass, fail or invalid.
	Verdict eval.Verdict `json:"verdict"`
	// Failure names the class of a failure, and is nil for a pass.
	Failure *policy.Outcome `json:"failure,omitzero"`
	// Reason is an excerpt of why it did not pass.
	Reason string `json:"reason,omitzero"`
	// Stopped marks a case that did not finish because the run was stopped.
	Stopped bool `json:"stopped,omitzero"`
	// Rerun is the command that runs only this case. Record is the command that
	// records its missing calls, if there are any.
	Rerun  string `json:"rerun,omitzero"`
	Record string `json:"record,omitzero"`
	// Change is the part of Reason that shows how a request differs from its recording.
	Change string `json:"request_change,omitzero"`

	Source string `json:"source"`
	// Index is its place in the suite, from 0.
	Index    int                `json:"index"`
	Category eval.Category      `json:"category,omitzero"`
	Segment  string             `json:"segment,omitzero"`
	Tags     []string           `json:"tags,omitzero"`
	Critical bool               `json:"critical,omitzero"`
	Scores   map[string]float64 `json:"scores,omitzero"`
	Usage    cost.Ledger        `json:"usage,omitzero"`
	// Planned lists the calls that had no recording.
	Planned []cost.Planned `json:"unrecorded_calls,omitzero"`
	// LatencyMS and CostUSD are the app's, as a mean over trials.
	LatencyMS *float64 `json:"latency_ms,omitzero"`
	CostUSD   *float64 `json:"cost_usd,omitzero"`

	// Ended says why a simulated conversation ended.
	Ended Ending `json:"ended,omitzero"`
	// Agent is the model's grade of a scenario, if it gave one.
	Agent *AgentGrade `json:"agent_evaluation,omitzero"`
	// Trials holds the outcome of each trial, if there were several.
	Trials []policy.Outcome `json:"trials,omitzero"`
	// Before is the case's entry in the baseline, or nil.
	Before *Entry `json:"before,omitzero"`
	// Label is a person's verdict. JudgeScore is the lowest score that the judge gave
	// a labelled case.
	Label      eval.Label `json:"label,omitzero"`
	JudgeScore *float64   `json:"judge_score,omitzero"`
	Mutants    []Mutant   `json:"mutants,omitzero"`

	// KnownFailure is the reason for which the case is expected to fail, if it is.
	KnownFailure string `json:"known_failure,omitzero"`
	// Digest identifies the question and the exact output that is shown, for a person's verdict
	// to be tied to. It is empty if there is no output, or the case has a Label.
	Digest string `json:"digest,omitzero"`
	// AnswerDigest identifies what the app said and called in all the trials, for comparison with another run.
	AnswerDigest string `json:"answer_digest,omitzero"`
	// Overrulable reports that judged checks decide the case, so that a person's verdict can.
	Overrulable bool `json:"overrulable,omitzero"`
	// Review is nil unless people have given verdicts on the case.
	Review *Review `json:"review,omitzero"`
}

// Detail is the part of a case's result that can be large.
type Detail struct {
	// Answers has each distinct output of the trials, the one that is shown first. It is left
	// out if it would only repeat Output's answer; [Case.Texts] fills it in.
	Answers []Answer `json:"answers,omitzero"`
	// AnswerChange is set if the answer differs from the baseline's.
	AnswerChange *AnswerChange `json:"answer_change,omitzero"`
	// JudgedChecks identifies the judged checks that gate the case, for a person's pass to be tied to.
	JudgedChecks []string `json:"judged_checks,omitzero"`

	// The fields above are masked already. [Case.Spool] masks those from here on.
	Input       string          `json:"input"`
	Attachments []attach.File   `json:"attachments,omitzero"`
	History     eval.Transcript `json:"history,omitzero"`
	Goal        string          `json:"goal,omitzero"`
	Criteria    []string        `json:"criteria,omitzero"`
	Expected    string          `json:"expected,omitzero"`
	Output      *eval.Output    `json:"output,omitzero"`
	PerRule     []eval.Score    `json:"perRule"`
	// OtherTrials holds every trial except the one that Output and PerRule describe.
	OtherTrials []Trial `json:"other_trials,omitzero"`
}

// A Trial is one run of a case that had several.
type Trial struct {
	Number  int          `json:"trial"` // from 1
	Reason  string       `json:"reason,omitzero"`
	Ended   Ending       `json:"ended,omitzero"`
	Output  *eval.Output `json:"output,omitzero"`
	PerRule []eval.Score `json:"perRule"`
}

// An Ending is why a simulated conversation ended.
type Ending string

// The endings.
const (
	UserDone Ending = "user_done"
	MaxTurns Ending = "max_turns"
	Broken   Ending = "error" // the app or the simulated user failed
)

// A Mutant is a damaged copy of a passing output.
type Mutant struct {
	Kind string `json:"kind"`
	Fate Fate   `json:"result"`
	// Change says what was damaged, and Remedy what would catch or measure it.
	// A mutant that was caught needs neither.
	Change string `json:"change,omitzero"`
	Remedy string `json:"remedy,omitzero"`
}

// A Fate is the result of grading a mutant.
type Fate string

// A mutant is caught if it fails, survives if it passes, and is unmeasured if it is invalid.
const (
	Caught     Fate = "caught"
	Survived   Fate = "survived"
	Unmeasured Fate = "unmeasured"
)

// SetOutcome sets the verdict and the failure.
func (c *Case) SetOutcome(o policy.Outcome) {
	switch o {
	case policy.Pass:
		c.Verdict, c.Failure = eval.Pass, nil
	case policy.Invalid:
		c.Verdict, c.Failure = eval.Invalid, new(o)
	default:
		c.Verdict, c.Failure = eval.Fail, new(o)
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

// meetsChecks reports whether the case passed, or would have but for its mark as a known failure.
func (c *Case) meetsChecks() bool {
	return c.Outcome() == policy.Pass || c.Outcome() == policy.UnexpectedPass
}

// TrialsPassed counts the trials that passed.
func (c *Case) TrialsPassed() (n int) {
	for _, o := range c.Trials {
		if o == policy.Pass {
			n++
		}
	}
	return n
}

// flaky reports whether at least one trial passed and one failed. Invalid trials do not count.
func (c *Case) flaky() bool {
	return c.TrialsPassed() > 0 && slices.ContainsFunc(c.Trials, func(o policy.Outcome) bool { return o != policy.Pass && o != policy.Invalid })
}

func (c *Case) result() policy.Result {
	r := policy.Result{
		ID: c.ID, Outcome: c.Outcome(), Category: c.Category, Segment: c.Segment, Tags: c.Tags,
		Label: c.Label, Mutants: len(c.Mutants), KnownFailure: c.KnownFailure != "", Overrulable: c.Overrulable,
		Reviewable: c.Digest != "" && c.KnownFailure == "" && (c.Overrulable || c.Outcome() == policy.Pass),
	}
	if c.Before != nil {
		r.Before = &c.Before.Outcome
	}
	if changed, known := c.AnswerChanged(); known {
		r.AnswerChanged = &changed
	}
	if c.Review != nil {
		r.Judged, r.Blind = &c.Review.Judged, c.Review.Blind
	}
	for _, m := range c.Mutants {
		if m.Fate == Caught {
			r.Caught++
		}
	}
	return r
}

// An AgentGrade is a model's grade for an agent's whole run.
type AgentGrade struct {
	// Verdict is "pass", "partial" or "fail".
	Verdict   string `json:"verdict"`
	Rationale string `json:"rationale"`
	// Confidence runs from 0 to 1.
	Confidence float64 `json:"confidence"`
	// EvidenceRefs points at messages: "m12" is the twelfth of the whole transcript.
	EvidenceRefs []string `json:"evidence_refs"`
	// LeftOut counts the early messages that the model was not shown.
	LeftOut int `json:"messages_left_out,omitzero"`
}

// String returns the verdict with its confidence, rationale and evidence.
func (g *AgentGrade) String() string {
	s := fmt.Sprintf("%s, with confidence %s: %s", g.Verdict, wording.Number(g.Confidence), g.Rationale)
	if len(g.EvidenceRefs) > 0 {
		s += " [" + strings.Join(g.EvidenceRefs, ", ") + "]"
	}
	if g.LeftOut > 0 {
		s += fmt.Sprintf(" (%s left out)", wording.Count(g.LeftOut, "early message"))
	}
	return s
}
