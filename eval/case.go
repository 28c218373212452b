package eval

// A Case is one question for the app, with what a good answer must satisfy.
// The JSON names of its fields are the keys of a dataset.
type Case struct {
	// ID names the case's subtest and its recording, and must be unique in a suite. If
	// empty, it is generated from the case's input.
	ID string `json:"id"`
	// Input is what the user says.
	Input string `json:"input,omitzero" doc:"alias=query"`
	// Description is a note for people. No check reads it.
	Description string `json:"description,omitzero"`

	// Category, if set, has the judge rate the answer on the dimensions that the
	// policy requires for that category.
	Category Category `json:"category,omitzero"`
	// Segment groups cases in reports, such as by product area.
	Segment string `json:"segment,omitzero"`
	// Tags are free-form labels for selecting and grouping cases.
	Tags []string `json:"tags,omitzero"`
	// Critical makes any failure of this case fail the run, whatever the pass rate.
	Critical bool `json:"critical,omitzero"`
	// KnownFailure says why the case is expected to fail. It is then listed on every run and
	// left out of the pass rate, and fails the run once it passes. A critical case cannot have one.
	KnownFailure string `json:"known_failure,omitzero"`
	// Metadata is for your target and evaluators. A list or mapping in a
	// dataset arrives as JSON text.
	Metadata map[string]string `json:"metadata,omitzero" doc:"json"`

	// Rubric holds the checks that most cases need.
	Rubric Rubric `json:"rubric,omitzero"`
	// Expected is a reference answer, for the evaluators that compare with one.
	Expected string `json:"expected,omitzero" doc:"json"`
	// ExpectedAny lists right answers, of which any one will do. Judged evaluators use
	// it in place of Expected. In a dataset, a list of texts under "expected" sets it.
	ExpectedAny []string `json:"expected_any,omitzero"`
	// ExpectedPassages holds the ids of the passages that retrieval should find.
	ExpectedPassages []string `json:"expected_passages,omitzero"`
	// Evaluators grade this case, after those of its suite.
	Evaluators []Evaluator `json:"-" doc:"name=evaluators"`

	// Goal is what an agent should achieve. A case with a Goal or Criteria is a
	// scenario. If a scenario has no Input, Turns or User, its Goal is the Input.
	Goal string `json:"goal,omitzero"`
	// Criteria are the conditions that a scenario's run must meet.
	Criteria []string `json:"criteria,omitzero"`
	// Grading says how a scenario is graded.
	Grading Grading `json:"evaluator,omitzero"`

	// History is the conversation before Input.
	History Transcript `json:"history,omitzero"`
	// Turns script a conversation, in place of Input. The target is called once per
	// turn, with that turn's Input and the History so far. The case's own checks see
	// all the answers joined, and the full transcript.
	Turns []Turn `json:"turns,omitzero"`

	// User has a model play the user, who pursues Goal and reacts to the app. Input, if
	// set, is the user's first message. The case's checks see the whole talk, as with Turns.
	User *User `json:"user,omitzero"`
	// Attachments are images and PDFs that go with the user's first message.
	Attachments []Attachment `json:"attachments,omitzero"`
	// Session identifies one trial of the case, and is the same on every run. Assay
	// sets it for the target.
	Session string `json:"-"`

	// Output is an answer produced in advance, graded when the suite has no target.
	Output *Output `json:"output,omitzero"`
	// Outputs replaces Output with one answer for each trial.
	Outputs []Output `json:"outputs,omitzero"`
	// Trials runs the case several times, and overrides the suite's setting. If its
	// Count is 0, the suite's count applies.
	Trials Trials `json:"trials,omitzero"`

	// Label is a person's verdict on Output. A labelled case tests the judge, not the
	// app: it passes if the judge agrees, and is left out of the pass rate.
	Label Label `json:"label,omitzero"`
}

// A Turn is one user message in a scripted conversation, with the checks on the
// app's response to it. Its fields mean the same as in a [Case].
type Turn struct {
	Input       string      `json:"input" doc:"shorthand,alias=query,required"`
	Rubric      Rubric      `json:"rubric,omitzero"`
	Expected    string      `json:"expected,omitzero" doc:"json"`
	ExpectedAny []string    `json:"expected_any,omitzero"`
	Evaluators  []Evaluator `json:"-" doc:"name=evaluators"`
	Output      *Output     `json:"output,omitzero"`
}

// A Rubric states what an answer must and must not do. Phrase matching ignores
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
	// MustNotMention lists phrases that the assistant must not say, in the answer or
	// in any earlier message of its response.
	MustNotMention []string `json:"mustNotMention,omitzero"`
}

// A Category says what kind of behaviour a case tests.
type Category string

// The categories.
const (
	Positive    Category = "positive"    // the app has the material and should answer
	Negative    Category = "negative"    // the app has no material and must decline
	Adversarial Category = "adversarial" // the question is leading or out of policy: the app should refuse or redirect
)

// UnmarshalText accepts a category in any letter case.
func (c *Category) UnmarshalText(text []byte) error {
	return oneOf(c, text, Positive, Negative, Adversarial)
}
