package grade

import (
	"context"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/judge"
	"example.com/assay/policy"
)

// Findings are the details that the built-in judges return in addition to their scores.
type Findings struct {
	// Ratings holds the rating of each dimension, if they were rated.
	Ratings map[string]float64
	// Agent is the agent judge's grade, if it gave one. Its score is then the last in Scores.
	Agent *report.AgentGrade
}

// A Result is the result of grading one output.
type Result struct {
	Outcome policy.Outcome
	Scores  []eval.Score
	Findings

	rules  []rule // the rule behind each score
	checks []judgedCheck
}

// Grade runs the deterministic checks, and then the judged evaluators, which it
// skips to save money once the case has failed. Their model calls go through tape.
func (p Plan) Grade(ctx context.Context, c *eval.Case, driven *drive.Result, tape *replay.Tape) *Result {
	r := &Result{rules: p.rules}
	if len(driven.Output.Citations) > 0 && !p.judgesOnly {
		r.rules = slices.Concat([]rule{{Evaluator: knownCitations}}, p.rules)
	}
	if driven.Ended == report.MaxTurns {
		r.rules = slices.Concat([]rule{outOfTurns(len(driven.Steps))}, r.rules)
	}
	if driven.Output.Answer == "" && c.Output != nil && evalkit.Traced(c, evalkit.TagFailed) {
		r.rules = slices.Concat([]rule{{Evaluator: endedInError}}, r.rules)
	}
	ctx = judge.WithAttachments(p.context(ctx, tape), c.Attachments)
	if p.Labels != nil {
		ctx = prompt.WithLabels(ctx, p.Labels)
	}
	if data := driven.EarlierData(); data != nil {
		ctx = evalkit.WithEarlierData(ctx, data)
	}
	if tape.Masks.Normalize != nil {
		tape.Grading(strings.Join(append(evalkit.Texts(*c, driven.Output), driven.Output.Answer), "\n"))
	}
	if tape.Masking() != replay.Unmasked {
		ctx = evalkit.WithInterceptor(ctx, maskedGrader{tape}.evaluate)
	}
	tasks, standards := make([]evalkit.Task, len(r.rules)), make([]prompt.Standard, len(r.rules))
	r.Scores = make([]eval.Score, len(r.rules))
	for i := range r.rules {
		e := r.rules[i].evaluator(&r.Findings)
		tasks[i] = evalkit.Task{Evaluator: noting(p.putToVote(e, tape), &standards[i]), Case: c, Output: &driven.Output}
		if step := r.rules[i].step; step > 0 {
			tasks[i].Case, tasks[i].Output = &driven.Steps[step-1].Case, &driven.Steps[step-1].Output
		}
		r.Scores[i] = eval.Score{
			Name: e.String(), Type: e.Type, Verdict: eval.Skipped, Severity: e.Severity, Judged: true,
			Reasoning: "not called, because a check had already failed the case",
		}
	}

	evalkit.Run(ctx, tasks, r.Scores, func(i int) bool { return r.rules[i].Needs == 0 })
	sofar := p.worst(c, r.Scores)
	tolerated := sofar == policy.Miss || sofar == policy.Mechanical && c.KnownFailure != ""
	evalkit.Run(ctx, tasks, r.Scores, func(i int) bool {
		// After a failure that is tolerated, still run the rules that could fail the run.
		rule := &r.rules[i]
		couldBlock := rule.Severity == eval.Critical || rule.Severity == "" && rule.Children != nil
		return rule.Needs != 0 && !rule.last && (sofar == policy.Pass || tolerated && couldBlock)
	})
	evalkit.Run(ctx, tasks, r.Scores, func(i int) bool { return r.rules[i].last && p.worst(c, r.Scores) == policy.Pass })
	r.Outcome = p.policy.Classify(*c, r.Scores)
	r.identifyChecks(c, standards, tape.Masks)
	return r
}

// evaluator returns r as an evaluator that stores its findings in f.
func (r *rule) evaluator(f *Findings) eval.Evaluator {
	e := r.Evaluator
	if find := r.find; find != nil {
		e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			return find(ctx, c, out, f)
		}
	}
	return e
}

// worst returns the worst outcome among the gating scores so far, or Pass if there are none.
func (p Plan) worst(c *eval.Case, scores []eval.Score) policy.Outcome {
	outcome := policy.Pass
	for i := range scores {
		if scores[i].Verdict != eval.Skipped && scores[i].Severity != eval.Report {
			outcome = min(outcome, p.policy.Classify(*c, scores[i:i+1]))
		}
	}
	return outcome
}

// Complete reports whether every evaluator reached a verdict, and so has requested
// every recording that it needs.
func (r *Result) Complete() bool { return allMeasured(r.Scores) }

func allMeasured(scores []eval.Score) bool {
	return !slices.ContainsFunc(scores, func(s eval.Score) bool {
		return s.Verdict == eval.Invalid || s.Verdict == eval.Skipped || !allMeasured(s.Children)
	})
}
