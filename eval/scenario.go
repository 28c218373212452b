package eval

// Grading says how an agent's run is graded.
type Grading struct {
	// Mode defaults to [Rule].
	Mode Mode `json:"type,omitzero" doc:"shorthand"`
	// MaxMessages is how many messages, from the end of the transcript, the
	// model is shown. It defaults to 50.
	MaxMessages int `json:"max_messages,omitzero"`
}

// A Mode says what decides a scenario. Its rubric gates in every mode.
type Mode string

// The modes.
const (
	// Rule leaves it to the scenario's evaluators.
	Rule Mode = "rule"
	// Agent leaves it to a model that reads the run. The evaluators are only reported.
	Agent Mode = "agent"
	// Hybrid runs the evaluators and, if they pass, asks the model, which
	// overturns them only with a fail of confidence above 0.8.
	Hybrid Mode = "hybrid"
)

// UnmarshalText accepts a mode in any letter case.
func (m *Mode) UnmarshalText(text []byte) error { return oneOf(m, text, Rule, Agent, Hybrid) }

// An AgentGrade is a model's finding on an agent's whole run.
type AgentGrade struct {
	// Verdict is "pass", "partial" or "fail".
	Verdict   string `json:"verdict"`
	Rationale string `json:"rationale"`
	// Confidence runs from 0 to 1.
	Confidence float64 `json:"confidence"`
	// EvidenceRefs points at messages: "m12" is the twelfth of the whole transcript.
	EvidenceRefs []string `json:"evidence_refs"`
	// LeftOut counts the messages at the start that the model was not shown.
	LeftOut int `json:"messages_left_out,omitzero"`
}
