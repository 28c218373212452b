package traces

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/assay/eval"
)

// A run fills in a [Trace] from its steps.
type run struct {
	*Trace
	tree  tree
	calls []*step
	// entry is the step at which the question came in, or nil.
	entry *step
	// first is the call in which the question was found, if it came from one.
	first *step
}

// smolagents puts this before the question, and may make a plan first.
const newTask = "New task:\n"

func (r *run) findQuestion() bool {
	if r.entry != nil {
		r.ask(r.entry.in)
		if r.History == nil {
			r.History = spoken(r.entry.history)
		}
		// An app that keeps the conversation is given only the new message.
		for _, c := range r.calls {
			if at := lastQuestion(c.in); r.History == nil && at >= 0 && c.in[at].Text == r.Input && c.in[:at].FinalText() != "" {
				r.History = spoken(c.in[:at])
				break
			}
		}
		return true
	}
	for _, c := range r.calls {
		for _, m := range c.in {
			if task, ok := strings.CutPrefix(m.Text, newTask); ok && m.Role == user && strings.TrimSpace(task) != "" {
				r.Input = task
				return true
			}
		}
	}
	for _, c := range r.calls {
		if lastQuestion(c.in) >= 0 {
			r.first = c
			r.ask(c.in)
			return true
		}
	}
	return false
}

func (r *run) ask(t eval.Transcript) {
	at := lastQuestion(t)
	r.Input, r.History = t[at].Text, spoken(t[:at])
}

// spoken returns a conversation without the app's own instructions, or nil if no more is in it.
func spoken(t eval.Transcript) eval.Transcript {
	if t = slices.DeleteFunc(slices.Clone(t), func(m eval.Message) bool { return m.Role == system || isEmpty(m) }); len(t) == 0 {
		return nil
	}
	return t
}

// A moment is a message and when it came.
type moment struct {
	at int64
	eval.Message
}

// findRun puts the models' replies and the tools' results in order.
func (r *run) findRun() {
	var moments []moment
	add := func(at int64, messages ...eval.Message) {
		for _, m := range messages {
			moments = append(moments, moment{at, m})
		}
	}
	if r.first != nil { // the trace may start in the middle of a loop
		add(r.first.start, spoken(r.first.in[lastQuestion(r.first.in)+1:])...)
	}
	tools, asked := newToolRuns(r.tree), r.Input
	for i, c := range r.calls {
		r.Partial = r.Partial || c == r.entry || c.out == nil && c.failure == ""
		if next := r.followUp(c, asked); next != "" {
			add(c.start, eval.Message{Role: user, Text: next})
			asked = next
		}
		for _, m := range c.out {
			if m.Role == assistant || m.Role == tool {
				add(c.start, m)
			}
		}
		calls := c.out.ToolCalls()
		for n, call := range calls {
			ran, later, at := tools.claim(call), r.calls[i+1:], c.start
			if resultIn(c.out, call) != nil { // the provider ran it
				continue
			}
			result := resultAfter(later, call)
			if result == nil && len(later) > 0 && (ran == nil || ran.result == nil) {
				result = resultWithoutID(later[0].in, calls, n)
			}
			if ran != nil {
				if at = max(at, ran.end); ran.result != nil && (result == nil || ran.result.IsError) {
					result = ran.result
				}
			}
			add(at, resultMessage(call, result)...)
		}
	}
	for _, ran := range tools.unclaimed { // code called these, or a model whose reply was not recorded
		at := ran.start
		if r.calls[0] == r.entry {
			at = r.entry.start - 1 // before its answer
		}
		add(at, eval.Message{Role: assistant, Calls: []eval.ToolCall{ran.call}})
		add(either(r.calls[0] == r.entry, at, max(at, ran.end)), resultMessage(ran.call, ran.result)...)
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.at, b.at) })
	for _, m := range moments {
		r.Run = append(r.Run, m.Message)
	}
}

// followUp returns what the user said next, if c goes on with the conversation in which they last said asked.
func (r *run) followUp(c *step, asked string) string {
	at := lastQuestion(c.in)
	if r.first == nil || c == r.first || at < 1 || c.in[at].Text == asked || c.in[at-1].Role != assistant {
		return ""
	}
	if before := lastQuestion(c.in[:at]); before < 0 || c.in[before].Text != asked {
		return ""
	}
	return c.in[at].Text
}

func resultMessage(call eval.ToolCall, result *eval.ToolResult) eval.Transcript {
	if result == nil {
		return nil
	}
	return eval.Transcript{{Role: tool, Results: []eval.ToolResult{{ID: call.ID, Name: call.Name, Content: result.Content, IsError: result.IsError}}}}
}

// resultAfter returns the result of a call as a model was next given it, or nil.
func resultAfter(later []*step, call eval.ToolCall) *eval.ToolResult {
	for _, c := range later[:min(len(later), 50)] { // those between are a sub-agent's
		if result := resultIn(c.in, call); result != nil {
			return result
		}
	}
	return nil
}

// resultIn returns the last result in t that answers call, as ids may be reused, or nil.
func resultIn(t eval.Transcript, call eval.ToolCall) *eval.ToolResult {
	for _, m := range slices.Backward(t) {
		for i, result := range m.Results {
			if call.ID != "" && result.ID == call.ID && (result.Name == "" || result.Name == call.Name) {
				return &m.Results[i]
			}
		}
	}
	return nil
}

// resultWithoutID returns the result of the nth of some calls that have no ids, from the
// results that end the conversation that a model was next given.
func resultWithoutID(next eval.Transcript, calls []eval.ToolCall, n int) *eval.ToolResult {
	var results []eval.ToolResult
	for _, m := range slices.Backward(next) {
		if m.Results == nil {
			break
		}
		results = slices.Concat(m.Results, results)
	}
	if len(results) != len(calls) || results[n].Name != "" && results[n].Name != calls[n].Name {
		return nil
	}
	return &results[n]
}

func (r *run) findAnswer() {
	last := r.calls[len(r.calls)-1]
	r.Answer = last.out.FinalText()
	// What the app returned is what the user saw. A later model call may have been a check or a title.
	if shown := cmp.Or(r.entry, new(step)).out.FinalText(); shown != "" && !looksLikeCode(textValue(shown)) {
		if strings.TrimSpace(shown) != strings.TrimSpace(r.Answer) {
			r.Answer = shown
		}
		for _, c := range r.calls {
			if c.out.FinalText() == shown {
				last = c
			}
		}
	} else if r.entry != nil && r.entry.failure != "" { // the user never saw what the model said
		r.Answer = ""
	}
	if r.Answer == "" {
		for _, s := range append([]*step{last}, last.ancestors()...) {
			r.Failure = cmp.Or(r.Failure, s.failure)
		}
	}
	for _, m := range last.in {
		if m.Role == system {
			r.Prompt = append(r.Prompt, m)
		}
	}
	// With no retriever in sight, the filled template is the only record of what the model had to go on.
	if at := lastQuestion(last.in); r.entry != nil && at >= 0 && len(r.tree.with(retrieval)) == 0 {
		if filled := last.in[at].Text; strings.TrimSpace(filled) != strings.TrimSpace(r.Input) && strings.Contains(filled, r.Input) && filled != newTask+r.Input {
			r.Prompt = append(r.Prompt, eval.Message{Role: system, Text: filled})
		}
	}
	r.Model = last.model
}

// findPassages takes what the rerankers kept or, with none, what the outermost retrievers found.
func (r *run) findPassages() {
	found := func(s *step) bool { return s.passages != nil }
	sources := r.tree.with(reranking)
	if !slices.ContainsFunc(sources, found) {
		sources = r.tree.with(retrieval)
	}
	seen := map[eval.Passage]bool{}
	for _, s := range sources {
		if slices.ContainsFunc(s.ancestors(), func(above *step) bool { return above.role == s.role && found(above) }) {
			continue
		}
		for _, p := range s.passages {
			if !seen[p] && p != (eval.Passage{}) {
				r.Passages = append(r.Passages, p)
			}
		}
		for _, p := range s.passages {
			seen[p] = true
		}
	}
}

func (r *run) measure() {
	priced := true
	for _, c := range r.calls {
		r.Tokens.Input, r.Tokens.Output, r.USD = r.Tokens.Input+c.tokens.Input, r.Tokens.Output+c.tokens.Output, r.USD+c.usd
		priced = priced && c.usd > 0
	}
	if r.ModelCalls = len(r.calls); !priced {
		r.USD = 0
	}
	var start, end int64
	timed := true
	for _, s := range slices.Concat(r.calls, r.calls[0].ancestors(), r.tree.with(toolRun, retrieval)) {
		if r.Tokens == (Tokens{}) {
			r.Tokens = s.tokens
		}
		if s.start > 0 || s.end > 0 {
			start, end = min(either(end == 0 && start == 0, s.start, start), s.start), max(end, s.end)
		}
		timed = timed && (s.role != modelCall || s.end > 0)
	}
	if r.entry != nil && r.entry.end > r.entry.start && r.entry.end >= r.calls[len(r.calls)-1].end { // what is around it may serve other ends
		start, end, timed = r.entry.start, r.entry.end, true
	}
	if timed && end > start && (start > 0 || len(r.calls) == 1) {
		r.Latency = time.Duration(end - start)
	}
	if start > 1e17 {
		r.Start = time.Unix(0, start).UTC()
	}
}

// toolRuns matches the calls that models asked for with the spans of the tools that ran.
type toolRuns struct{ unclaimed []*step }

func newToolRuns(t tree) *toolRuns {
	return &toolRuns{slices.DeleteFunc(t.with(toolRun), func(s *step) bool {
		for _, above := range s.ancestors() { // two instrumentations may have seen the same run
			if above.role == toolRun || above.role == agent || above.role == modelCall {
				return above.role == toolRun && above.call.Name == s.call.Name
			}
		}
		return false
	})}
}

// claim returns the run of call, or nil.
func (t *toolRuns) claim(call eval.ToolCall) *step {
	for _, matches := range []func(eval.ToolCall) bool{
		func(ran eval.ToolCall) bool { return ran.ID != "" && ran.ID == call.ID },
		func(ran eval.ToolCall) bool { return ran.Name == call.Name && string(ran.Args) == string(call.Args) },
		func(ran eval.ToolCall) bool { return ran.Name == call.Name && (ran.ID == "" || call.ID == "") },
	} {
		if i := slices.IndexFunc(t.unclaimed, func(s *step) bool { return matches(s.call) }); i >= 0 {
			ran := t.unclaimed[i]
			t.unclaimed = slices.Delete(t.unclaimed, i, i+1)
			return ran
		}
	}
	return nil
}
