package report

import (
	"cmp"

	"github.com/go-json-experiment/json"
)

// An Answer is an output as people read and compare it.
type Answer struct {
	// Trial is the first trial that gave it, from 1, or 0 if the case has only one.
	Trial int `json:"trial,omitzero"`
	// Digest is as in a [Summary].
	Digest string `json:"digest"`
	// Text is the answer with any tool calls and turns, masked and normalised.
	Text string `json:"text"`
	// Checksum tells apart texts that masking has made the same. It is empty if nothing was masked.
	Checksum string `json:"checksum,omitzero"`
}

// An AnswerChange is an answer in the baseline and the one in its place. The two are
// equal if the change is in masked text.
type AnswerChange struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// AnswerChanged reports whether the answer differs from the baseline's. known is false
// if either side has none.
func (c *Case) AnswerChanged() (changed, known bool) {
	known = c.Before != nil && c.Before.AnswerDigest != "" && c.AnswerDigest != ""
	return known && c.Before.AnswerDigest != c.AnswerDigest, known
}

// Texts is what a reviewer reads of a case.
type Texts struct {
	// Input is the case's input, or else its goal.
	Input    string
	Expected string
	// Answers is empty if the case has no Digest.
	Answers []Answer
	Change  *AnswerChange
}

// Texts reads the case's texts from its stored detail.
func (c *Case) Texts() (Texts, error) {
	var detail struct {
		Answers  []Answer      `json:"answers"`
		Change   *AnswerChange `json:"answer_change"`
		Input    string        `json:"input"`
		Goal     string        `json:"goal"`
		Expected string        `json:"expected"`
		Output   struct {
			Answer string `json:"answer"`
		} `json:"output"`
	}
	data, err := c.JSON(nil)
	if err == nil {
		err = json.Unmarshal(data, &detail, caseOptions)
	}
	if detail.Answers == nil && c.Digest != "" {
		detail.Answers = []Answer{{Digest: c.Digest, Text: detail.Output.Answer}}
	}
	return Texts{cmp.Or(detail.Input, detail.Goal), detail.Expected, detail.Answers, detail.Change}, err
}
