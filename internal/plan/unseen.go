package plan

import (
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
)

// checkUnseen looks for a file in c's question that its app or judge would not get. One in a history or a
// transcript is only noted, as suites that have passed since the first release may not depend on it.
func (s *Suite) checkUnseen(c *Case) error {
	switch {
	case len(c.Attachments) > 0, c.Drive.App == nil && c.Grade.Needs()&eval.NeedsJudge == 0:
	case evalkit.Traced(&c.Case.Case, evalkit.TagAttachment):
		return fmt.Errorf("its question came with a file, which no model would see; add it under attachments or, if it does not matter, remove the tag %s", evalkit.TagAttachment)
	case evalkit.UserSentFile(c.History), c.Output != nil && evalkit.UserSentFile(c.Output.Transcript):
		s.unseen = append(s.unseen, c.ID)
	}
	return nil
}

func (s *Suite) noteUnseen() {
	if s.unseen != nil {
		s.Note("no model sees the image or other file in the messages of %s; list it under attachments", wording.Some(s.unseen))
	}
}
