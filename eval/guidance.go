package eval

import "fmt"

// Guidance tells a judge how you grade, beyond what its prompt says.
type Guidance struct {
	// Text is added to the judge's instructions, so put nothing from an output here.
	Text string `json:"guidance,omitzero"`
	// Examples are answers that people have graded.
	Examples []Example `json:"examples,omitzero"`
}

// Validate returns an error if an example is incomplete.
func (g Guidance) Validate() error {
	for i, x := range g.Examples {
		complete := x.From == "" && x.Answer != "" && (x.Label == Good || x.Label == Bad)
		if !complete && x != (Example{From: FromLabels}) {
			return fmt.Errorf("example %d is not like {input: Hello, answer: Go away, label: fail, note: It is rude}, nor the word labels", i+1)
		}
	}
	return nil
}

// An Example is an answer with a person's verdict on it.
type Example struct {
	// From, if it is [FromLabels], makes this stand for some of the suite's labels.
	From string `json:"from,omitzero" doc:"shorthand,enum=labels"`

	// Input is what was asked.
	Input string `json:"input,omitzero" doc:"alias=query"`
	// Answer is what was graded.
	Answer string `json:"answer,omitzero" doc:"alias=output"`
	// Label is the verdict.
	Label Label `json:"label,omitzero" doc:"alias=verdict"`
	// Note says why.
	Note string `json:"note,omitzero" doc:"alias=reason"`
}

// FromLabels is the From of an example that stands for the verdicts that people gave with assay label.
const FromLabels = "labels"
