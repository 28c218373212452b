// Package labels reads and stores people's verdicts on outputs.
package labels

import "example.com/assay/eval"

// A Label is one reviewer's verdict on one output of a case. Its texts are masked as in a report.
type Label struct {
	// Case is the case's id, and Digest identifies the output, as the report gives it.
	Case   string `json:"case" doc:"required"`
	Digest string `json:"digest" doc:"required"`

	Reviewer string `json:"reviewer"`
	// Verdict is empty if the reviewer left only a note or a correction.
	Verdict eval.Label `json:"verdict,omitzero"`
	// Sample reports that the verdict was given blind, on a case that the random sample chose.
	Sample bool   `json:"sample,omitzero"`
	Note   string `json:"note,omitzero"`
	// Expected is a corrected expected answer, and Replaces the one that the reviewer was shown.
	Expected string `json:"expected,omitzero"`
	Replaces string `json:"replaces,omitzero"`

	// Input and Answer are what the reviewer was shown.
	Input  string `json:"input"`
	Answer string `json:"answer"`
}

// A Saved is the file that a reviewer saves from the HTML report. It needs no report beside it.
type Saved struct {
	Version int `json:"assay_labels" doc:"required"`
	// Reviewer is the name for each label that has none.
	Reviewer string       `json:"reviewer"`
	Labels   []SavedLabel `json:"labels"`
}

// A SavedLabel is a label with the suite that it belongs to.
type SavedLabel struct {
	// Suite and Dir are the suite's name, and its folder from the repository's root.
	Suite string `json:"suite" doc:"required"`
	Dir   string `json:"dir"`
	Label
}
