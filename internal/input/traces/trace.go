// Package traces reads what an app did in production, from traces and logs of requests.
//
// Reading has four stages, so that neither a file's size nor its order matters:
//
//  1. A scanner finds the records in a file, and an [Index] puts them on disk by trace.
//  2. Each record of one trace becomes a span, whichever store exported it.
//  3. Each span becomes a step, whichever dialect describes it.
//  4. The steps become a [Trace]: one question, and what came of it.
package traces

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
)

// A Trace is one question that was put to an app, and what the app did.
type Trace struct {
	ID      string
	Input   string
	History eval.Transcript
	// Prompt is what else the model that answered was given, such as the system prompt.
	Prompt eval.Transcript
	// Run is what followed the question: each reply of a model, and each tool's result.
	Run eval.Transcript
	// Answer is empty if the run failed, ended on a tool call, or was not recorded.
	Answer   string
	Passages []eval.Passage
	// Partial reports that a model's reply was not recorded, so Run may lack some tool calls.
	Partial bool
	// Failure is the error that ended the run, if one did.
	Failure string

	// These are zero if unknown.
	Start      time.Time
	Latency    time.Duration
	Tokens     Tokens
	USD        float64
	Model      string
	ModelCalls int
}

// Tokens counts what a model read and wrote.
type Tokens struct{ Input, Output int }

// ErrNoModel is the error for a trace that has nothing to do with a model, such as a health check's.
var ErrNoModel = errors.New("no model is called")

// errNoContent names the settings, as most instrumentations record no messages by default.
var errNoContent = errors.New("the model calls have no message from a user; have the instrumentation record content, " +
	"as OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT does, and if it goes to logs, give that file too")

// A tree is the steps of one trace, in the order in which they started.
type tree []*step

func newTree(steps []*step) tree {
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.start, b.start) })
	byID := map[string]*step{}
	for _, s := range steps {
		byID[s.id] = s
	}
	for _, s := range steps {
		if s.parent != "" {
			s.above = byID[s.parent]
		}
	}
	return steps
}

// ancestors returns the steps above s, nearest first. It ends even if they form a loop.
func (s *step) ancestors() (list []*step) {
	for at := s.above; at != nil && at != s && len(list) < maxDepth; at = at.above {
		list = append(list, at)
	}
	return list
}

func (t tree) with(roles ...role) []*step {
	return slices.DeleteFunc(slices.Clone(t), func(s *step) bool { return !slices.Contains(roles, s.role) })
}

// calls returns the model calls. Where two instrumentations saw one call, its spans are
// nested: they count once, and the outer supplies what the inner lacks.
func (t tree) calls() []*step {
	inner := map[*step][]*step{}
	for _, s := range t.with(modelCall) {
		for _, above := range s.ancestors() {
			if above.role == toolRun || above.role == agent { // the call that asked for a tool can be above those that the tool makes
				break
			} else if above.role == modelCall {
				inner[above] = append(inner[above], s)
			}
		}
	}
	wraps := func(s *step) bool { return inner[s] != nil }
	calls := slices.DeleteFunc(t.with(modelCall), wraps)
	for _, s := range slices.Backward(t) {
		if own := slices.DeleteFunc(slices.Clone(inner[s]), wraps); len(own) == 1 {
			own[0].fillFrom(s)
		}
	}
	return calls
}

func (s *step) fillFrom(outer *step) {
	if s.in == nil || lastQuestion(s.in) < 0 && lastQuestion(outer.in) >= 0 {
		s.in, s.inErr = outer.in, either(outer.in == nil, cmp.Or(s.inErr, outer.inErr), nil)
	}
	if s.out == nil || s.out.ToolCalls() == nil && outer.out.ToolCalls() != nil {
		s.out, s.outErr = outer.out, either(outer.out == nil, cmp.Or(s.outErr, outer.outErr), nil)
	}
	s.tokens, s.usd, s.model = cmp.Or(s.tokens, outer.tokens), cmp.Or(s.usd, outer.usd), cmp.Or(s.model, outer.model)
}

// trace works out what happened.
func (t tree) trace(id string) (*Trace, error) {
	calls := t.calls()
	entry := t.entry(calls)
	if len(calls) == 0 {
		// An agent's model calls may be out of sight, as when it runs elsewhere.
		if entry == nil || entry.role != agent && entry.out == nil {
			return nil, t.whyNothing()
		}
		calls = []*step{entry}
	}
	for _, c := range calls {
		if err := cmp.Or(c.outErr, either(entry == nil, c.inErr, nil)); err != nil {
			return nil, fmt.Errorf("the messages cannot be read: %w", err)
		}
	}
	r := run{tree: t, calls: calls, entry: entry, Trace: &Trace{ID: id}}
	if !r.findQuestion() {
		return nil, errNoContent
	}
	r.findRun()
	if slices.ContainsFunc(slices.Concat(r.History, r.Run).ToolCalls(), func(c eval.ToolCall) bool { return c.Name == "" }) {
		return nil, errors.New("the messages cannot be read: a tool call has no name")
	}
	r.findAnswer()
	r.findPassages()
	r.measure()
	return r.Trace, nil
}

// entry returns the outermost step that has the user's question, or nil. A model is often
// given the question inside a template, so this knows better; but an app's input can be anything,
// so it counts only if a model was given it too.
func (t tree) entry(calls []*step) *step {
	var candidates []*step
	if len(calls) > 0 {
		candidates = calls[0].ancestors()
		slices.Reverse(candidates)
	} else {
		candidates = t.with(app, agent)
	}
	recorded := slices.ContainsFunc(calls, func(c *step) bool { return lastQuestion(c.in) >= 0 })
	for _, s := range candidates {
		at := lastQuestion(s.in)
		if at < 0 || s.role != app && s.role != agent {
			continue
		}
		if !recorded || slices.ContainsFunc(calls, func(c *step) bool { return mentions(c.in, s.in[at].Text) }) {
			return s
		}
	}
	return nil
}

func mentions(t eval.Transcript, words string) bool {
	words = strings.TrimSpace(words)
	return slices.ContainsFunc(t, func(m eval.Message) bool { return m.Role != assistant && strings.Contains(m.Text, words) })
}

// whyNothing says why a trace has no model call.
func (t tree) whyNothing() error {
	var foreign []string
	for _, s := range t {
		foreign = append(foreign, s.foreign...)
		if s.inErr != nil {
			return fmt.Errorf("the messages cannot be read: %w", s.inErr)
		}
	}
	switch slices.Sort(foreign); {
	case foreign != nil:
		return fmt.Errorf("the dialect is not known; its attributes are %s", wording.Some(slices.Compact(foreign)))
	case len(t) == 1 && t[0].id == wholeTrace && t[0].in != nil:
		return errors.New("the export has neither an output nor observations; export those too")
	case len(t.with(agent, toolRun)) > 0:
		return errNoContent
	}
	return ErrNoModel
}
