package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/live"
	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
	"example.com/assay/policy"
)

// maxReason bounds what a failure keeps in memory and prints.
const maxReason = 2000

// runCase measures a case, stores its recording, and spools its result.
func (r *run) runCase(ctx context.Context, c *dataset.Case) *report.Case {
	tape, limiter := r.store.Tape(c.ID), r.store.Limiter
	m := measurement{err: live.ErrStopped}
	if ctx.Err() == nil && limiter.Stopped() == nil {
		limit := r.policy.RequestTimeout
		if c.Target != nil && c.Target.Timeout > 0 {
			limit += c.Target.Timeout // so that the target's own comes first
		}
		m = guard(ctx, tape, limit, func(ctx context.Context) measurement {
			return r.measure(ctx, c, tape)
		})
	}
	log, err := tape.Close(m.err == nil && allMeasured(m.scores) && !r.keepStale)
	if err != nil {
		limiter.Stop(err) // going on would pay for replies that cannot be kept
		m.err = live.ErrStopped
	}

	rules, agent := splitAgentGrade(m.scores)
	result := &report.Case{
		ID:       c.ID,
		Source:   c.Pos.String(),
		Category: c.Category,
		Segment:  c.Segment,
		Tags:     c.Tags,
		Critical: c.Critical,
		Scores:   ratings(m.scores),
		Usage:    log.Usage,
		Planned:  log.Missed,
		Detail:   &report.Detail{Input: c.Input, Output: m.output, PerRule: rules},
		Agent:    agent,
	}
	outcome := policy.Invalid
	if m.err == nil {
		outcome = r.policy.Classify(c.Case, m.scores)
	}
	result.SetOutcome(outcome)
	switch {
	case outcome == policy.Pass:
	case outcome == policy.Invalid && (log.Stopped || errors.Is(m.err, live.ErrStopped) || ctx.Err() != nil):
		result.Stopped, result.Reason = true, "it did not finish, because the run was stopped"
	case outcome == policy.Invalid && len(log.Missed) > 0:
		result.Record = r.cfg.Command(c.ID, true)
		fallthrough
	default:
		result.Reason, result.Rerun = text.Clip(tape.Scrub(m.reason()), maxReason), r.cfg.Command(c.ID, false)
	}
	if err := r.spool.Add(result, tape.ScrubJSON); err != nil {
		result.SetOutcome(policy.Invalid)
		result.Reason, result.Detail = err.Error(), nil
	}
	return result
}

// allMeasured reports whether every evaluator ran to a verdict, and so asked
// for every recording that it needs.
func allMeasured(scores []eval.Score) bool {
	return !slices.ContainsFunc(scores, func(s eval.Score) bool {
		return s.Verdict == eval.Invalid || s.Verdict == eval.Skipped || !allMeasured(s.Children)
	})
}

// reason has a line or more for each thing that kept the case from passing.
func (m measurement) reason() string {
	if m.err != nil {
		return m.err.Error()
	}
	var lines []string
	for _, s := range m.scores {
		switch {
		case s.Severity == eval.Report || s.Verdict == eval.Pass || s.Verdict == eval.Skipped:
		case s.Type == dimensionsType && s.Verdict == eval.Fail:
			lines = append(lines, s.Reasoning) // it names each dimension
		default:
			lines = explain(lines, s, "")
		}
	}
	if lines == nil {
		return "no evaluator gave a gating verdict"
	}
	return strings.Join(lines, "\n")
}

// explain appends a line for s, and below a composite's, lines for the children that let it down.
func explain(lines []string, s eval.Score, indent string) []string {
	name := s.Name
	if s.Verdict == eval.Borderline && s.Type != agentType {
		name += " is borderline"
	}
	lines = append(lines, indent+name+": "+s.Reasoning)
	for _, child := range s.Children {
		if s.Type == "composite" && child.Verdict != eval.Pass && child.Severity != eval.Report && s.Verdict != eval.Invalid &&
			(len(s.Misses) == 0 || slices.Contains(s.Misses, child.Name)) {
			lines = explain(lines, child, indent+"  ")
		}
	}
	return lines
}

// ratings returns what the dimension judge found, if it ran.
func ratings(scores []eval.Score) map[string]float64 {
	for _, s := range scores {
		if ratings, ok := s.Detail.(map[string]eval.Rating); ok && s.Type == dimensionsType {
			values := make(map[string]float64, len(ratings))
			for name, r := range ratings {
				values[name] = r.Value
			}
			return values
		}
	}
	return nil
}
