package plan

import (
	"fmt"
	"maps"
	"slices"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/labels"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// loadLabels reads people's verdicts, and notes those that no case will use.
func (s *Suite) loadLabels() error {
	all, err := labels.Load(s.Root, s.Name)
	if err != nil || all == nil {
		return err
	}
	s.Labels = map[string][]labels.Label{}
	var exposed []string
	for _, l := range all {
		s.Labels[l.Case] = append(s.Labels[l.Case], l)
		if redact := s.Masks.Redact; redact != nil && l.Note != "" && redact(l.Note) != l.Note { // assay label knows only the patterns in headers
			exposed = append(exposed, l.Case)
		}
	}
	if exposed != nil {
		s.Note("%s has text that the suite redacts, in a note on %s; take it out", labels.Dir(s.Name), wording.Some(slices.Compact(exposed)))
	}
	s.examples = fitForExamples(s.Labels)
	unused := maps.Clone(s.Labels)
	for c := range s.casesOfApp() {
		delete(unused, c.ID)
	}
	if len(unused) > 0 {
		s.Note("%s has labels for %s that the suite no longer has; delete them, or correct their case: %s",
			labels.Dir(s.Name), wording.Count(len(unused), "case"), wording.Some(text.SortedKeys(unused)))
	}
	return nil
}

// StrayNotes names the cases that pass with an output which people have failed under another
// suite's name. It is for a suite with no labels, as one that was renamed has left its own behind.
func (s *Suite) StrayNotes(cases []*report.Case) (notes []string) {
	if s.Labels != nil || s.Variant.Compared() {
		return nil
	}
	failed, ids := labels.FailedElsewhere(s.Root), map[string][]string{}
	for _, c := range cases {
		if dir := failed[c.Digest]; dir != "" && c.Outcome() == policy.Pass {
			ids[dir] = append(ids[dir], c.ID)
		}
	}
	for _, dir := range text.SortedKeys(ids) {
		notes = append(notes, fmt.Sprintf("%s fails the output of %s, and is not applied; if those labels are this suite's, move them to %s",
			dir, wording.Some(ids[dir]), labels.Dir(s.Name)))
	}
	return notes
}
