package plan

import (
	"cmp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/input/labels"
)

// Limits on the labels that are shown to a judge, as every request pays for them.
const (
	examplesOfEach = 3
	maxExample     = 2000
)

// fitForExamples returns at most one label for each case, those with a note first. It
// leaves out the cases of the blind sample, which measure the judge, and whatever reviewers dispute.
func fitForExamples(byCase map[string][]labels.Label) (fit []labels.Label) {
	for _, given := range byCase {
		i := slices.IndexFunc(given, func(l labels.Label) bool {
			return l.Verdict != "" && !slices.ContainsFunc(given, func(other labels.Label) bool {
				return other.Sample || other.Digest == l.Digest && other.Verdict != "" && other.Verdict != l.Verdict
			})
		})
		if i >= 0 {
			fit = append(fit, given[i])
		}
	}
	// By a hash, so that a new label seldom changes the choice, and with it the recordings.
	slices.SortFunc(fit, func(a, b labels.Label) int {
		return cmp.Or(cmp.Compare(min(len(b.Note), 1), min(len(a.Note), 1)), cmp.Compare(hashOf(a.Case), hashOf(b.Case)))
	})
	return fit
}

// examplesFor returns the labels to show c's judges: none of its own, nor of its question.
func (s *Suite) examplesFor(c *dataset.Case) (list []eval.Example) {
	taken, question := map[eval.Label]int{}, s.Masks.ForCase().Text(cmp.Or(c.Input, c.Goal))
	for _, l := range s.examples {
		if l.Case != c.ID && (l.Input != question || question == "") && taken[l.Verdict] < examplesOfEach {
			taken[l.Verdict]++
			list = append(list, eval.Example{Input: wording.Clip(l.Input, maxExample), Answer: wording.Clip(l.Answer, maxExample), Label: l.Verdict, Note: l.Note})
		}
	}
	return list
}
