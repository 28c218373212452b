package eval

// An Output is what the app produced for a case.
type Output struct {
	// Answer is the text that the user sees.
	Answer string `json:"answer" doc:"shorthand,json"`
	// Data is a structured answer, such as a struct or a map. When Answer is empty,
	// checks and judges see Data as JSON instead. Checks that forbid text search Data
	// even when there is an Answer.
	Data any `json:"-"`
	// Confidence is how sure the app says it is. [None] means that it declines.
	Confidence Confidence `json:"confidence,omitzero"`
	// Declined reports that the app chose not to answer. Assay also sets it before grading if
	// the confidence is [None] or the answer matches one of the policy's decline patterns.
	Declined bool `json:"declined,omitzero"`

	// Passages is what retrieval found, best first.
	Passages []Passage `json:"passages,omitzero"`
	// Citations holds the ids of the passages that the answer cites.
	Citations []string `json:"citations,omitzero"`

	// Transcript is an agent's run. When Answer is empty, the transcript's
	// final text takes its place.
	Transcript Transcript `json:"transcript,omitzero"`
	// ToolCalls is for an app that reports its calls without a transcript. Nil means
	// unknown; an empty list means that there were no calls.
	ToolCalls []ToolCall `json:"tool_calls,omitzero"`

	// State is the world as the app has left it, such as the rows of its store: any value
	// that encodes as JSON. It is never part of the answer. Nil means unknown.
	State any `json:"state,omitzero" doc:"json"`
	// InitialState is State as it was before the app's first turn, for checks that part
	// of it did not change.
	InitialState any `json:"initial_state,omitzero" doc:"json"`

	// LatencyMS is how long the answer took. If a target leaves it nil, Assay
	// measures it, counting replayed calls at their recorded duration.
	LatencyMS *float64 `json:"latency_ms,omitzero"`
	// CostUSD is what the answer cost. Nil means unknown, not free.
	CostUSD *float64 `json:"cost_usd,omitzero"`
}

// A Passage is a piece of retrieved material.
type Passage struct {
	// ID is how citations and expected passages refer to the passage.
	ID string `json:"id,omitzero"`
	// Title is shown to the judge with the text.
	Title string `json:"title,omitzero"`
	// Text is the passage's content. A title without text does not count as evidence.
	Text string `json:"text,omitzero" doc:"shorthand"`
}

// Confidence is how sure an app says it is.
type Confidence string

// The levels of confidence.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
	None   Confidence = "none"
)

// UnmarshalText accepts a level in any letter case.
func (c *Confidence) UnmarshalText(text []byte) error {
	return oneOf(c, text, High, Medium, Low, None)
}
