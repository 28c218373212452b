package plan

import (
	"maps"
	"slices"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/labels"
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
			labels.Dir(s.Name), wording.Count(len(unused), "case"), wording.Some(slices.Sorted(maps.Keys(unused))))
	}
	return nil
}
