package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"example.com/assay/internal/base/text"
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

func compareAnswers(a, b Answer) int {
	return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Checksum, b.Checksum))
}

// distinct returns answers in order and without repeats, as it does not matter which trial gave which.
func distinct(answers []Answer) []Answer {
	answers = slices.Clone(answers)
	slices.SortFunc(answers, compareAnswers)
	return slices.CompactFunc(answers, func(a, b Answer) bool { return compareAnswers(a, b) == 0 })
}

// DigestOf returns the AnswerDigest of a case with these answers, or "" if there are none.
func DigestOf(answers []Answer) string {
	if len(answers) == 0 {
		return ""
	}
	all := make([]byte, 0, 1024)
	for _, a := range distinct(answers) {
		all = append(all, a.Checksum+" "+strconv.Itoa(len(a.Text))+" "...)
		all = append(all, a.Text...)
	}
	return text.Digest(all, 8)
}

// ChangeBetween picks from each side an answer that the other lacks, if it has one. Neither may be empty.
func ChangeBetween(before, after []Answer) *AnswerChange {
	own := func(side, other []Answer) string {
		return side[max(0, slices.IndexFunc(side, func(a Answer) bool {
			return !slices.ContainsFunc(other, func(b Answer) bool { return compareAnswers(a, b) == 0 })
		}))].Text
	}
	return &AnswerChange{own(before, after), own(after, before)}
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
	// JudgedChecks is as in a [Detail].
	JudgedChecks []string
}

// Texts reads the case's texts from its stored detail.
func (c *Case) Texts() (Texts, error) {
	var detail struct {
		Answers  []Answer      `json:"answers"`
		Change   *AnswerChange `json:"answer_change"`
		Checks   []string      `json:"judged_checks"`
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
	return Texts{cmp.Or(detail.Input, detail.Goal), detail.Expected, detail.Answers, detail.Change, detail.Checks}, err
}
