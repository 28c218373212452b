package plan

import (
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/evalkit"
)

// checkUnseen returns an error if c's question came with a file that its app or judge would not get.
func checkUnseen(c *Case) error {
	if len(c.Attachments) > 0 || c.Drive.App == nil && c.Grade.Needs()&eval.NeedsJudge == 0 || !evalkit.Traced(&c.Case.Case, evalkit.TagAttachment) {
		return nil
	}
	return fmt.Errorf("its question came with a file, which no model would see; add it under attachments or, if it does not matter, remove the tag %s", evalkit.TagAttachment)
}
