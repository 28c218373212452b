package measure

import (
	"errors"
	"fmt"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
)

// Finish tidies the recordings and, if asked to, writes the baseline. Call it once, after
// the suite's last run, as -count can repeat a suite. It returns the final result.
func Finish(p *plan.Suite, result *report.Suite, shared *replay.Shared) *report.Suite {
	final := *result
	if p.Mode.Records() {
		notes, err := tidy(p, placeOf(p, shared), !final.Filtered && len(final.Problems) == 0)
		if final.Notes = append(final.Notes, notes...); err != nil {
			final.Problems = append(final.Problems, fmt.Sprint("tidying the recordings: ", err))
		}
	}
	if writesBaseline(p) {
		err := final.WriteBaseline(p.Root)
		if final.Accepted = err == nil; final.Accepted {
			final.Notes = append(final.Notes, "this run was written to "+report.BaselinePath(p.Name))
		} else if !errors.Is(err, report.ErrNoCases) {
			final.Problems = append(final.Problems, fmt.Sprint("the baseline was not written: ", err))
		}
	} else if p.UpdateBaseline {
		final.Notes = append(final.Notes, "a dry run writes no baseline")
	}
	if final.Accepted == result.Accepted && len(final.Problems) == len(result.Problems) {
		return &final
	}
	return report.Decide(final)
}

func writesBaseline(p *plan.Suite) bool { return p.UpdateBaseline && p.Mode != replay.DryRun }

// tidy stores repeated text once and, after a whole run, removes the recordings of lost cases.
func tidy(p *plan.Suite, place replay.Place, whole bool) (notes []string, err error) {
	if whole && !p.KeepStale {
		var removed, unclaimed []string
		if removed, unclaimed, err = place.Prune(p.IDs, p.Owns); removed != nil {
			notes = append(notes, "removed the recordings of cases that have left the suite: "+wording.Some(removed))
		}
		if unclaimed != nil {
			notes = append(notes, "kept the recordings of cases that are not in this dataset, as another may have made them; "+
				"delete those that you do not need: "+wording.Some(unclaimed))
		}
	}
	return notes, errors.Join(err, place.Share(p.Shard == nil)) // other shards may be writing to the folder
}
