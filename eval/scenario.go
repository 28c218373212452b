package eval

// Grading says how an agent's run is graded.
type Grading struct {
	// Mode defaults to [Rule].
	Mode Mode `json:"type,omitzero" doc:"shorthand"`
	// MaxMessages is how many messages from the end of the transcript the judge is
	// shown, beside the system prompt and the opening request. It defaults to 50.
	MaxMessages int `json:"max_messages,omitzero"`
}

// A Mode says what decides a scenario's verdict. The case's rubric applies in every mode.
type Mode string

// The modes.
const (
	// Rule decides by the scenario's evaluators.
	Rule Mode = "rule"
	// Agent decides by a model that reads the run. The evaluators are only reported.
	Agent Mode = "agent"
	// Hybrid runs the evaluators and, if they pass, asks the model. The model can fail
	// the case only with a confidence above 0.8.
	Hybrid Mode = "hybrid"
)

// UnmarshalText accepts a mode in any letter case.
func (m *Mode) UnmarshalText(text []byte) error { return oneOf(m, text, Rule, Agent, Hybrid) }
