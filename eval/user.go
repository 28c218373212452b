package eval

// A User describes the person whom a model plays in a simulated conversation. The model
// sees this, the case's goal and the app's answers, and never the checks or the tool calls.
type User struct {
	// Persona is how the user behaves, such as "In a hurry."
	Persona string `json:"persona,omitzero"`
	// Knows holds facts that the user can give when asked, such as an order number.
	Knows string `json:"knows,omitzero"`
	// MaxTurns is the most messages that the user may send. It defaults to 10. A talk
	// that has not ended by then is at best a miss.
	MaxTurns int `json:"max_turns,omitzero"`
}
