package eval

// An Output is what the app produced for a case.
type Output struct {
	// Answer is the text that the user sees.
	Answer string `json:"answer" doc:"shorthand,json"`
	// Data is a structured answer, such as a struct or a map. When Answer is
	// empty, checks and judges see Data as JSON in its place. A check that
	// forbids text always reads it.
	Data any `json:"-"`
	// Confidence is how sure the app says it is. [None] means that it declines.
	Confidence Confidence `json:"confidence,omitzero"`
	// Declined reports that the app chose not to answer. Evaluators also find
	// it set when the confidence is [None] or the answer matches one of the
	// policy's decline patterns.
	Declined bool `json:"declined,omitzero"`

	// Passages is what retrieval found, best first.
	Passages []Passage `json:"passages,omitzero"`
	// Citations holds the ids of the passages that the answer rests on.
	Citations []string `json:"citations,omitzero"`

	// Transcript is an agent's run. When Answer is empty, the transcript's
	// final text takes its place.
	Transcript Transcript `json:"transcript,omitzero"`
	// ToolCalls is for an app that reports its calls and no transcript. Nil is
	// unknown: to say that there were none, give an empty list.
	ToolCalls []ToolCall `json:"tool_calls,omitzero"`

	// LatencyMS is how long the answer took. If a target leaves it nil, Assay
	// measures it, counting replayed calls at their recorded duration.
	LatencyMS *float64 `json:"latency_ms,omitzero"`
	// CostUSD is what the answer cost. Nil is unknown, which is not zero.
	CostUSD *float64 `json:"cost_usd,omitzero"`
}

// A Passage is a piece of retrieved material.
type Passage struct {
	ID    string `json:"id,omitzero"`
	Title string `json:"title,omitzero"`
	// Text is the evidence. A title alone is none.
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
