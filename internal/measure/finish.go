package measure

import (
	"errors"
	"fmt"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
)

// Finish prunes old recordings and, if asked to, writes the baseline. Call it once, after
// the suite's last run, as -count can repeat a suite. It returns the final result.
func Finish(p *plan.Suite, result *report.Suite) *report.Suite {
	final := *result
	if p.Mode.Records() && !p.KeepStale && !final.Filtered && len(final.Problems) == 0 {
		removed, err := replay.Prune(p.Root, p.Name, p.IDs, p.Owns)
		if err != nil {
			final.Problems = []string{fmt.Sprint("removing old recordings: ", err)}
		} else if removed != nil {
			final.Notes = append(final.Notes, "removed the recordings of cases that have left the suite: "+wording.Some(removed))
		}
	}
	if p.UpdateBaseline {
		if err := final.WriteBaseline(p.Root); err == nil {
			final.Accepted, final.Notes = true, append(final.Notes, "this run was written to "+report.BaselinePath(final.Name))
		} else if !errors.Is(err, report.ErrNoCases) {
			final.Problems = append(final.Problems, fmt.Sprint("the baseline was not written: ", err))
		}
	}
	if !final.Accepted && len(final.Problems) == len(result.Problems) {
		return &final
	}
	return report.Decide(final)
}
