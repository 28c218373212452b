package eval

// A Dimension is one quality of an answer that the judge rates, such as grounding. A
// built-in dimension needs only its name; any other field overrides the built-in wording.
type Dimension struct {
	// Name identifies the dimension in the policy and in reports.
	Name string `json:"name" doc:"shorthand,required"`
	// Question is what the judge is asked.
	Question string `json:"question,omitzero"`
	// Worst, Middle and Best describe an answer that earns the lowest, the
	// middle and the highest rating.
	Worst  string `json:"worst,omitzero"`
	Middle string `json:"middle,omitzero"`
	Best   string `json:"best,omitzero"`
}
