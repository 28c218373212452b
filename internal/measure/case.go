package measure

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// maxReason limits the length of a failure's reason, which stays in memory and is printed.
const maxReason = 2000

// confirm starts the command that drops recorded calls which nothing replaces.
const confirm = "ASSAY_MODE=refresh "

// Case runs and grades c, saves its recordings, and spools its result to disk.
// name identifies the case in the command that reruns it.
func (s *Suite) Case(ctx context.Context, c *dataset.Case, name string) *report.Case {
	tape := s.store.Tape(c.ID)
	tape.Formerly(c.FormerID)
	p, trials := s.runTrials(ctx, c, tape)
	var unused error
	if p.Drive.App != nil && !slices.ContainsFunc(trials, func(t trial) bool { return t.err != nil }) {
		unused = tape.Unused()
		trials[0].err = unused
	}
	if slices.ContainsFunc(trials, func(t trial) bool { return t.outcome() == policy.Invalid }) {
		tape.KeepOld()
	}
	log, saved := s.save(tape, !slices.ContainsFunc(trials, trial.incomplete))
	if !saved {
		trials[0].err = throttle.ErrStopped
	}
	canOverrule, reviewed := c.Label == "" && overrulable(&p, trials), review(&p, trials, tape.Masks)
	result, shown := s.summarise(&p, trials)
	result.Overrulable, result.Review = canOverrule, reviewed
	if err := s.noteAnswers(result, trials, shown); err != nil {
		result.SetOutcome(policy.Invalid)
		result.Reason = err.Error()
	}
	outcome := result.Outcome()
	if outcome == policy.Pass && p.Mutate && shown.overruled == nil { // a judge that fails the original would seem to catch every mutant
		mutantTape := shown.tape.Mutants()
		result.Mutants = s.mutants(ctx, &p, shown, mutantTape)
		more, _ := s.save(mutantTape, !slices.ContainsFunc(result.Mutants, func(m report.Mutant) bool { return m.Fate == report.Unmeasured }))
		log.Usage, log.Missed = log.Usage.Plus(more.Usage), append(log.Missed, more.Missed...)
		if len(more.Missed) > 0 {
			result.Record = s.options.Command(name, true)
		}
	}
	result.Usage, result.Planned = log.Usage, log.Missed
	if errors.Is(unused, replay.ErrUnused) {
		result.Record = confirm + s.options.Command(name, false)
	}
	masks := tape.Masks.Quoting(result.Detail)
	if result.KnownFailure != "" {
		result.KnownFailure = wording.Clip(masks.Text(result.KnownFailure), maxReason)
	}
	switch {
	case outcome == policy.Pass:
	case outcome == policy.Invalid && (log.Stopped || errors.Is(shown.err, throttle.ErrStopped) || ctx.Err() != nil):
		result.Stopped, result.Reason = true, "it did not finish, because the run was stopped"
	case outcome == policy.Invalid && (len(log.Missed) > 0 || log.WantsUpdate || errors.Is(shown.err, replay.ErrFinal) && tape.Setup().Missed()) && result.Record == "":
		result.Record = s.options.Command(name, true)
		fallthrough
	default:
		result.Reason, result.Rerun = wording.Clip(masks.Text(result.Reason), maxReason), s.options.Command(name, false)
	}
	if i := slices.IndexFunc(log.Changes, func(change string) bool { return strings.Contains(result.Reason, change) }); i >= 0 {
		result.Change = log.Changes[i]
	}
	if err := result.Spool(s.options.Spool, masks.JSON); err != nil {
		result.SetOutcome(policy.Invalid)
		result.Reason, result.Detail = err.Error(), nil
	}
	return result
}

// ReadAhead reads the recordings of cases that are about to run, if that saves time.
func (s *Suite) ReadAhead(ids []string) { s.store.ReadAhead(ids) }

// save writes a tape's file. If everything was measured, it drops the recorded
// calls that were replaced.
func (s *Suite) save(tape *replay.Tape, allMeasured bool) (_ replay.Log, ok bool) {
	log, err := tape.Close(allMeasured && !s.plan.KeepStale)
	if err != nil {
		s.store.Live.Stop(err) // going on would pay for replies that cannot be kept
	}
	return log, err == nil
}

// summarise returns the result of a case, and the trial to show for it: the first
// with the same outcome.
func (s *Suite) summarise(c *plan.Case, trials []trial) (*report.Case, *trial) {
	outcomes := make([]policy.Outcome, len(trials))
	for n := range trials {
		outcomes[n] = trials[n].outcome()
	}
	outcome := combine(outcomes, c.Trials.Pass)
	at := slices.Index(outcomes, outcome)
	shown := &trials[at]
	graded := cmp.Or(shown.graded, new(grade.Result))
	result := &report.Case{Summary: report.Summary{
		Index:     c.Index,
		ID:        c.ID,
		Source:    c.Pos.String(),
		Category:  c.Category,
		Segment:   c.Segment,
		Tags:      c.Tags,
		Critical:  c.Critical,
		Scores:    graded.Ratings,
		LatencyMS: mean(trials, func(out *eval.Output) *float64 { return out.LatencyMS }),
		CostUSD:   mean(trials, func(out *eval.Output) *float64 { return out.CostUSD }),
		Agent:     graded.Agent,
		Before:    s.plan.Baseline[c.ID],
	}, Detail: &report.Detail{
		Input: c.Input, Attachments: c.Attached, History: c.History, Goal: c.Goal, Criteria: c.Criteria, Expected: c.Expected,
		Output: shown.output(), PerRule: graded.Scores,
	}}
	if shown.driven != nil {
		result.Ended = shown.driven.Ended
	}
	if graded.Agent != nil {
		result.PerRule = graded.Scores[:len(graded.Scores)-1] // reports show the agent judge's grade separately
	}
	heading := ""
	if len(trials) > 1 {
		heading = noteTrials(result, c.Trials.Pass, trials, at)
	}
	if result.SetOutcome(outcome); outcome != policy.Pass {
		result.Reason = heading + shown.reason()
	}
	c.ApplyLabel(result, graded.Scores)
	c.ApplyKnownFailure(result)
	return result, shown
}

// mean averages an amount over the trials' outputs. It returns nil if any is unknown.
func mean(trials []trial, amount func(*eval.Output) *float64) *float64 {
	return report.Mean(trials, func(t trial) *float64 {
		if t.graded == nil {
			return nil
		}
		return amount(t.output())
	})
}
