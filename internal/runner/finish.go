package runner

import (
	"errors"

	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
)

// Finish does what must wait for the last run of the suite, which gave result:
// it prunes recordings and, if asked to, writes the baseline.
func (s *Suite) Finish(result *report.Suite) {
	s.prune(result)
	if !s.cfg.UpdateBaseline {
		return
	}
	switch err := result.WriteBaseline(s.cfg.Root); {
	case errors.Is(err, report.ErrNoCases):
	case err != nil:
		result.Problem("the baseline was not written: %v", err)
	default:
		result.Accepted, result.Notes = true, append(result.Notes, "this run was written to "+report.BaselinePath(result.Name))
		result.Decide()
	}
}

// prune deletes the recordings of cases that have left the suite, if the run
// recorded the whole of it.
func (s *Suite) prune(result *report.Suite) {
	if !s.mode.Records() || s.keepStale || result.Filtered || len(result.Problems) > 0 {
		return
	}
	removed, err := s.store().Prune(s.ids, s.owns)
	if err != nil {
		result.Problem("removing old recordings: %v", err)
	} else if removed != nil {
		result.Notes = append(result.Notes, "removed the recordings of cases that have left the suite: "+text.Some(removed))
	}
}
