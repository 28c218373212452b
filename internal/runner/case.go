package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/live"
	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
	"example.com/assay/policy"
)

// runCase measures a case, stores its recordings, and spools its result. name is what the host calls it.
func (r *run) runCase(ctx context.Context, c *dataset.Case, name string) *report.Case {
	tape := r.store.Tape(c.ID)
	trials, tapes := r.runTrials(ctx, c, tape)
	log, kept := r.keep(tape, !slices.ContainsFunc(trials, func(m measurement) bool { return m.err != nil || !allMeasured(m.scores) }))
	if !kept {
		trials[0].err, trials[0].outcome = live.ErrStopped, policy.Invalid
	}
	result, shown := r.summarise(c, trials)
	m, outcome := trials[shown], result.Outcome()
	if outcome == policy.Pass && r.policy.Mutate && c.Label == "" {
		tape := tapes[shown].Mutants()
		result.Mutants = r.mutants(ctx, c, asReplayed(m, tapes[shown]), tape)
		more, _ := r.keep(tape, !slices.ContainsFunc(result.Mutants, func(m report.Mutant) bool { return m.Fate == report.Unmeasured }))
		log.Usage, log.Missed = log.Usage.Plus(more.Usage), append(log.Missed, more.Missed...)
		if len(more.Missed) > 0 {
			result.Record = r.cfg.Command(name, true)
		}
	}
	result.Usage, result.Planned = log.Usage, log.Missed
	switch {
	case outcome == policy.Pass:
	case outcome == policy.Invalid && (log.Stopped || errors.Is(m.err, live.ErrStopped) || ctx.Err() != nil):
		result.Stopped, result.Reason = true, "it did not finish, because the run was stopped"
	case outcome == policy.Invalid && (len(log.Missed) > 0 || log.WantsOriginal):
		result.Record = r.cfg.Command(name, true)
		fallthrough
	default:
		result.Reason, result.Rerun = text.Clip(tape.Scrub(result.Reason), maxReason), r.cfg.Command(name, false)
	}
	if err := result.Spool(r.spool, tape.ScrubJSON); err != nil {
		result.SetOutcome(policy.Invalid)
		result.Reason, result.Detail = err.Error(), nil
	}
	return result
}

// attempt runs the user's code for c under guard, when one is free.
func (r *run) attempt(ctx context.Context, c *dataset.Case, tape *fixture.Tape, code func(context.Context) measurement) measurement {
	g := <-r.guards
	defer func() { r.guards <- g }()
	if ctx.Err() != nil || r.store.Limiter.Stopped() != nil {
		return measurement{err: live.ErrStopped}
	}
	limit := r.policy.RequestTimeout
	if c.Target != nil && c.Target.Timeout > 0 {
		limit += c.Target.Timeout // so that the target's own comes first
	}
	m := g.run(ctx, tape, limit, code)
	if tape.Retake() {
		m = g.run(ctx, tape, limit, code)
	}
	return m
}

// keep writes a tape's file. whole says that all which it holds was asked for.
func (r *run) keep(tape *fixture.Tape, whole bool) (_ fixture.Log, ok bool) {
	log, err := tape.Close(whole && !r.keepStale)
	if err != nil {
		r.store.Limiter.Stop(err) // going on would pay for replies that cannot be kept
	}
	return log, err == nil
}

// summarise returns the result of a case's trials, and which of them it shows.
func (r *run) summarise(c *dataset.Case, trials []measurement) (result *report.Case, shown int) {
	outcomes := make([]policy.Outcome, len(trials))
	for n, m := range trials {
		outcomes[n] = m.outcome
	}
	outcome := policy.Combine(outcomes, c.Trials.Pass)
	shown = slices.Index(outcomes, outcome)
	m := trials[shown]
	rules, agent := splitAgentGrade(m.scores)
	mean := func(amount func(*eval.Output) *float64) *float64 {
		return report.Mean(trials, func(m measurement) *float64 { return amount(cmp.Or(m.output, &noOutput)) })
	}
	result = &report.Case{Summary: report.Summary{
		Index:     c.Index,
		ID:        c.ID,
		Source:    c.Pos.String(),
		Category:  c.Category,
		Segment:   c.Segment,
		Tags:      c.Tags,
		Critical:  c.Critical,
		Scores:    ratings(m.scores),
		LatencyMS: mean(func(out *eval.Output) *float64 { return out.LatencyMS }),
		CostUSD:   mean(func(out *eval.Output) *float64 { return out.CostUSD }),
		Agent:     agent,
		Before:    r.baseline[c.ID],
		Label:     c.Label,
	}, Detail: &report.Detail{
		Input: c.Input, History: c.History, Goal: c.Goal, Criteria: c.Criteria, Expected: c.Expected,
		Output: m.output, PerRule: rules,
	}}
	heading := ""
	if len(trials) > 1 {
		heading = noteTrials(result, c, trials, shown)
	}
	if c.Label != "" && outcome != policy.Invalid {
		outcome, result.Reason = holdToLabel(result, m)
	} else if outcome != policy.Pass {
		result.Reason = heading + m.reason()
	}
	result.SetOutcome(outcome)
	return result, shown
}

var noOutput eval.Output

// allMeasured reports whether every evaluator ran to a verdict, and so asked
// for every recording that it needs.
func allMeasured(scores []eval.Score) bool {
	return !slices.ContainsFunc(scores, func(s eval.Score) bool {
		return s.Verdict == eval.Invalid || s.Verdict == eval.Skipped || !allMeasured(s.Children)
	})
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
