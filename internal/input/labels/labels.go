// Package labels reads and stores people's verdicts on outputs.
package labels

import (
	"errors"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
)

// A Label is one reviewer's verdict on one output of a case. Its texts are masked as in a report.
type Label struct {
	// Case is the case's id, and Digest identifies the output, as the report gives it.
	Case   string `json:"case" doc:"required"`
	Digest string `json:"digest" doc:"required"`

	Reviewer string `json:"reviewer"`
	// Verdict is empty if the reviewer left only a note or a correction.
	Verdict eval.Label `json:"verdict,omitzero"`
	// Checks identifies the judged checks that the case had, as the report gives them. A pass overrules no other.
	Checks []string `json:"checks,omitempty"`
	// Sample reports that the verdict was given blind, on a case that the random sample chose.
	Sample bool   `json:"sample,omitzero"`
	Note   string `json:"note,omitzero"`
	// Expected is a corrected expected answer, and Replaces the one that the reviewer was shown, if that is known.
	Expected string  `json:"expected,omitzero"`
	Replaces *string `json:"replaces,omitzero"`

	// Input and Answer are what the reviewer was shown.
	Input  string `json:"input"`
	Answer string `json:"answer"`
}

func (l *Label) check() error {
	switch {
	case text.Blank(l.Case) || text.Blank(l.Digest) || text.Blank(l.Reviewer):
		return errors.New("its case, digest or reviewer is blank; give the label again")
	case l.Verdict == "" && text.Blank(l.Note+l.Expected):
		return errors.New("it has no verdict, note or expected answer; give it one, or remove it")
	}
	return nil
}
