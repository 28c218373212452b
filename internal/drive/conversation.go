package drive

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/phrase"
)

// A conversation joins the outputs of several steps into that of the whole case.
type conversation struct {
	whole   eval.Output
	answers []string
}

func newConversation(history eval.Transcript) *conversation {
	return &conversation{whole: eval.Output{Transcript: slices.Clone(history), LatencyMS: new(0.0), CostUSD: new(0.0)}}
}

// play says each step in turn.
func play(ctx context.Context, history eval.Transcript, steps []Step, ask ask) (Result, error) {
	talk := newConversation(history)
	for i := range steps {
		if err := talk.say(ctx, &steps[i], ask); err != nil {
			return Result{}, err
		}
	}
	return Result{Output: talk.output(), Steps: steps}, nil
}

// turnOf returns the nth step of c's conversation, from 1, with none of c's own checks.
func turnOf(c *eval.Case, n int, t eval.Turn) Step {
	turn := *c
	turn.Input, turn.Rubric, turn.Evaluators, turn.Output = t.Input, t.Rubric, t.Evaluators, t.Output
	turn.Expected, turn.ExpectedAny = t.Expected, t.ExpectedAny
	turn.Category, turn.Turns, turn.User, turn.History = "", nil, nil, nil
	return Step{Name: fmt.Sprint("turn ", n), Case: turn}
}

// say sends a step's input to the app, with the conversation so far as its
// history, and sets the step's output.
func (c *conversation) say(ctx context.Context, step *Step, ask ask) error {
	step.Case.History = slices.Clip(c.whole.Transcript)
	out, err := ask(ctx, step.Case)
	if err != nil {
		return fmt.Errorf("%s: %w", step.Name, err)
	}
	_, reportsCalls := evalkit.Calls(step.Case, out)
	out.Transcript = evalkit.Since(step.Case, out.Transcript)
	answer, _ := phrase.AfterReasoning(out.Answer)
	step.Output, c.answers = out, append(c.answers, answer)

	response := out.Transcript
	if len(response) == 0 {
		response = eval.Transcript{{Role: "assistant", Text: out.Answer, Calls: out.ToolCalls}}
	} else if !says(response, out.Answer) { // judges read the transcript, and checks for forbidden text search its reasoning too
		response = append(slices.Clip(response), eval.Message{Role: "assistant", Text: out.Answer})
	}
	whole := &c.whole
	whole.Transcript = append(append(whole.Transcript, eval.Message{Role: "user", Text: step.Case.Input}), response...)
	if calls, _ := evalkit.Calls(step.Case, out); reportsCalls {
		if whole.ToolCalls = append(whole.ToolCalls, calls...); whole.ToolCalls == nil {
			whole.ToolCalls = []eval.ToolCall{} // nil would mean unknown
		}
	}
	if out.Data != nil {
		whole.Data = out.Data
	}
	whole.Passages, whole.Citations = union(whole.Passages, out.Passages), union(whole.Citations, out.Citations)
	whole.LatencyMS, whole.CostUSD = sum(whole.LatencyMS, out.LatencyMS), sum(whole.CostUSD, out.CostUSD)
	// The last turn's state is the state, even if it is unknown. Only the first can say how it began.
	if whole.State = out.State; len(c.answers) == 1 {
		whole.InitialState = out.InitialState
	}
	step.Output.InitialState = whole.InitialState
	whole.Declined, whole.Confidence = out.Declined, out.Confidence
	return nil
}

// says reports whether the assistant's messages in t hold text, whatever the spacing.
func says(t eval.Transcript, text string) bool {
	var said strings.Builder
	for _, m := range t {
		if m.Role == "assistant" {
			said.WriteString(m.Text)
		}
	}
	unspaced := func(s string) string { return strings.Join(strings.Fields(s), "") }
	return said.String() == text || strings.Contains(unspaced(said.String()), unspaced(text))
}

func (c *conversation) output() eval.Output {
	c.whole.Answer = strings.Join(c.answers, "\n\n")
	return c.whole
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// sum returns a+b, or nil if either is nil, which means unknown.
func sum(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	total, _ := new(big.Rat).Add(jsonval.Decimal(*a), jsonval.Decimal(*b)).Float64()
	return &total
}
