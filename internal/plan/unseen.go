package plan

import (
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
)

// checkUnseen looks for a file in c's question that its app or judge would not get. A history
// that a person wrote could always have one, so that is only noted.
func (s *Suite) checkUnseen(c *Case) error {
	switch {
	case len(c.Attachments) > 0, c.Drive.App == nil && c.Grade.Needs()&eval.NeedsJudge == 0:
	case evalkit.Traced(&c.Case.Case, evalkit.TagAttachment):
		return fmt.Errorf("its question came with a file, which no model would see; add it under attachments or, if it does not matter, remove the tag %s", evalkit.TagAttachment)
	case evalkit.HistoryHadFile(&c.Case.Case):
		s.unseen = append(s.unseen, c.ID)
	}
	return nil
}

func (s *Suite) noteUnseen() {
	if s.unseen != nil {
		s.Note("no model sees the image or other file in the history of %s; list it under attachments", wording.Some(s.unseen))
	}
}
