package eval

// A Dimension is one quality that the dimension judge rates. For a built-in
// dimension the name is enough, and any other field rewords it.
type Dimension struct {
	Name string `json:"name" doc:"shorthand,required"`
	// Question is what the judge is asked.
	Question string `json:"question,omitzero"`
	// Worst, Middle and Best describe an answer that earns the lowest, the
	// middle and the highest rating.
	Worst  string `json:"worst,omitzero"`
	Middle string `json:"middle,omitzero"`
	Best   string `json:"best,omitzero"`
}
