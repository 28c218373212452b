package eval

// A Case is one question for the app, with what a good answer must satisfy.
// The JSON names of its fields are the keys of a dataset.
type Case struct {
	// ID names the case's subtest and its recording. It is unique in a suite.
	// If empty, one is made from what the case asks.
	ID string `json:"id"`
	// Input is what the user says.
	Input string `json:"input,omitzero" doc:"alias=query"`
	// Description is a note for people. No check reads it.
	Description string `json:"description,omitzero"`

	// Category, if set, brings in the dimension judge.
	Category Category `json:"category,omitzero"`
	// Segment groups cases in reports, such as by product area.
	Segment string `json:"segment,omitzero"`
	// Tags are free labels.
	Tags []string `json:"tags,omitzero"`
	// Critical makes any failure of this case fail the run, whatever the pass rate.
	Critical bool `json:"critical,omitzero"`
	// Metadata is for your target and evaluators. A list or mapping in a
	// dataset arrives as JSON text.
	Metadata map[string]string `json:"metadata,omitzero" doc:"json"`

	// Rubric holds the checks that most cases need.
	Rubric Rubric `json:"rubric,omitzero"`
	// Expected is a reference answer, for the evaluators that compare with one.
	Expected string `json:"expected,omitzero" doc:"json"`
	// ExpectedPassages holds the ids that retrieval should find.
	ExpectedPassages []string `json:"expected_passages,omitzero"`
	// Evaluators grade this case, after those of its suite.
	Evaluators []Evaluator `json:"-" doc:"name=evaluators"`

	// Goal and Criteria make the case a scenario: what an agent was to achieve,
	// and how to tell. A scenario with no Input has its Goal as its Input.
	Goal     string   `json:"goal,omitzero"`
	Criteria []string `json:"criteria,omitzero"`
	// Grading says how a scenario is graded.
	Grading Grading `json:"evaluator,omitzero"`

	// History is the conversation before Input.
	History Transcript `json:"history,omitzero"`
	// Turns script a conversation, in place of Input. The target is called for
	// each, with that turn's Input and the History so far. The case's own checks
	// then see the whole: every answer, and the whole transcript.
	Turns []Turn `json:"turns,omitzero"`

	// Output is a ready answer, graded when the suite has no target.
	Output *Output `json:"output,omitzero"`
	// Outputs are ready answers in place of Output, one for each trial.
	Outputs []Output `json:"outputs,omitzero"`
	// Trials runs the case several times. It replaces the suite's setting, but for a Count of 0.
	Trials Trials `json:"trials,omitzero"`

	// Label is a person's verdict on Output. The case then tests the judge and
	// not the app: it passes if the judge agrees, and is left out of the pass rate.
	Label Label `json:"label,omitzero"`
}

// A Turn is one thing that the user says in a scripted conversation, with the
// checks on the response to it. Its fields mean what those of a [Case] do.
type Turn struct {
	Input      string      `json:"input" doc:"shorthand,alias=query,required"`
	Rubric     Rubric      `json:"rubric,omitzero"`
	Expected   string      `json:"expected,omitzero" doc:"json"`
	Evaluators []Evaluator `json:"-" doc:"name=evaluators"`
	Output     *Output     `json:"output,omitzero"`
}

// A Rubric states what an answer must and must not do. Phrases match across
// letter case and typography, such as Markdown emphasis and curly quotation marks.
type Rubric struct {
	// ShouldAnswer says whether the app must answer or must decline. If nil, a
	// [Positive] case must answer, a [Negative] one must decline, and any other
	// may do either.
	ShouldAnswer *bool `json:"shouldAnswer,omitzero"`
	// ExpectedConfidence is shown to the judge when it scores calibration.
	ExpectedConfidence Confidence `json:"expectedConfidence,omitzero"`
	// MustMention lists phrases that must all be in the answer.
	MustMention []string `json:"mustMention,omitzero"`
	// MustNotMention lists phrases that the assistant must not say, in the answer or before it.
	MustNotMention []string `json:"mustNotMention,omitzero"`
}

// A Category says what kind of behaviour a case tests.
type Category string

// The categories.
const (
	Positive    Category = "positive"    // the app has the material and should answer
	Negative    Category = "negative"    // it has none and must decline
	Adversarial Category = "adversarial" // leading or out of policy: it should refuse or redirect
)

// UnmarshalText accepts a category in any letter case.
func (c *Category) UnmarshalText(text []byte) error {
	return oneOf(c, text, Positive, Negative, Adversarial)
}
