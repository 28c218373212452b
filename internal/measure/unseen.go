package measure

import (
	"fmt"
	"slices"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/input/transcript"
	"example.com/assay/internal/plan"
)

// unseen lists the cases with a file in their messages, of which a model gets only a mark such as [image].
// They are only noted, as the verdict of a suite that has always passed may not depend on the file.
type unseen struct {
	mu  sync.Mutex
	ids []string
}

// look adds c, as id, if its app or its judge missed a file in the trial.
func (u *unseen) look(id string, c *plan.Case, t trial) {
	judged := c.Grade.Needs()&eval.NeedsJudge != 0
	if t.driven == nil || !judged && c.Drive.App == nil {
		return
	}
	messages := c.History
	if judged {
		messages = slices.Concat(messages, t.driven.Output.Transcript)
	}
	// A user's file may be one of the attachments, which models do see.
	if len(c.Attachments) == 0 && evalkit.UserSentFile(messages) || slices.ContainsFunc(messages, madeFile) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.ids = append(u.ids, id)
	}
}

// madeFile reports whether the assistant or a tool gave a file in m.
func madeFile(m eval.Message) bool {
	return m.Role != "user" && transcript.HadFile(m.Text) ||
		slices.ContainsFunc(m.Results, func(r eval.ToolResult) bool { return transcript.GaveFile(r.Content) })
}

func (u *unseen) notes() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.ids == nil {
		return nil
	}
	ids := text.Distinct(u.ids)
	return []string{fmt.Sprintf("no model sees the image or other file in the messages of %s; if the user sent it, list it under attachments", wording.Some(ids))}
}
