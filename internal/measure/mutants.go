package measure

import (
	"context"
	"errors"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/grade/mutate"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// mutants grades damaged copies of the output of a trial that passed. In a
// conversation, it is the last turn that is damaged.
func (s *Suite) mutants(ctx context.Context, c *plan.Case, good *trial, tape *replay.Tape) (list []report.Mutant) {
	unmeasured := func(kind, change string, t trial) {
		list = append(list, report.Mutant{Kind: kind, Fate: report.Unmeasured, Change: change, Remedy: t.reason()})
	}
	var swapped trial
	if other := s.plan.SwapFor(c.Case); other != nil {
		if swapped = s.answerOf(ctx, other, c.ID, tape.Trial(1)); swapped.err != nil {
			unmeasured(mutate.Swap, "the answer to "+wording.Quote(other.ID)+" was wanted", swapped)
		}
	}
	original := grade.AsReplayed(good.driven, good.tape)
	regrade := func(out eval.Output) trial {
		own := tape.Trial(0)
		return s.attempt(ctx, c, own, func(ctx context.Context) trial {
			driven, err := c.Drive.Rerun(ctx, &c.Case.Case, original, out)
			return gradeTrial(ctx, c.Grade, &c.Case.Case, &driven, err, own)
		})
	}
	// If masking alone makes the output fail, every mutant would wrongly count as caught.
	masksFailIt := original != good.driven && regrade(original.Last()).outcome() != policy.Pass
	for _, mutant := range mutate.All(original.Last(), swapped.output()) {
		t := trial{err: errors.New("the output passes only with the text that its recording masks")}
		if !masksFailIt {
			t = regrade(mutant.Output)
		}
		switch t.outcome() {
		case policy.Invalid:
			unmeasured(mutant.Kind, mutant.Change, t)
		case policy.Pass:
			list = append(list, report.Mutant{Kind: mutant.Kind, Fate: report.Survived, Change: mutant.Change, Remedy: mutant.Check})
		default:
			list = append(list, report.Mutant{Kind: mutant.Kind, Fate: report.Caught})
		}
	}
	masks := tape.Masks.Quoting([]*eval.Output{good.output(), swapped.output()})
	for i, m := range list {
		list[i].Change, list[i].Remedy = masks.Text(m.Change), wording.Clip(masks.Text(m.Remedy), maxReason)
	}
	return list
}

// answerOf runs the app on c, to get the answer for another case's swap mutant. It does
// not reuse c's own result, so that mutants do not depend on which cases were selected.
func (s *Suite) answerOf(ctx context.Context, c *dataset.Case, borrower string, tape *replay.Tape) trial {
	whole, err := c.Whole()
	if err != nil {
		return trial{err: err}
	}
	p := s.plan.Compile(whole)
	return s.attempt(ctx, &p, tape, func(ctx context.Context) trial {
		driven, err := p.Drive.Run(ctx, s.inSession(inTrial(whole, 0), 0, borrower), tape)
		if err != nil {
			return trial{err: err}
		}
		return trial{driven: grade.AsReplayed(&driven, tape)}
	})
}
