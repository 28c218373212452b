package transcript

import (
	"cmp"
	"slices"
	"strings"
)

func (r *reader) listedResult(n *node) {
	if !n.isObject() || declaredKind(n).class == toolCall {
		r.refuseKind(n, "a result, with an id and content")
		return
	}
	r.result(r.open(n), kind{}, "")
}

// result reads a part or a message that is a result.
func (r *reader) result(n *node, k kind, typ string) {
	if typ == "mcp_approval_response" {
		r.approval(n)
		return
	}
	result := Result{ID: n.label(idKeys...).take(), Name: cmp.Or(n.label("name", "toolname").take(), k.tool), IsError: failures[typ]}
	if args := takeArguments(n); args != nil {
		r.mention(n, Call{ID: result.ID, Name: result.Name, Args: Arguments(args)})
	}
	r.fill(&result, n, resultKeys, k.wrapped)
	if !n.has(resultKeys...) {
		r.refuseUnknownKeys(n, "a result has content, output or result")
	}
	r.addResult(result)
}

// resultInCall reads the result that a call holds, as a provider's own tools and Vercel's UI parts do.
func (r *reader) resultInCall(n *node, k kind, c Call) {
	result := Result{ID: c.ID, Name: c.Name}
	hasImage := k.tool == "image_generation" && n.label("result", "output").mark(taken) != nil
	if r.fill(&result, n, outputKeys, false); hasImage {
		result.Content = "[image]"
	}
	if state := n.get("state").text(); result.Content != "" || result.IsError || state == "output-available" || state == "result" {
		r.addResult(result)
	}
}

// approval reads the user's reply to a request for approval. A denial is the call's result.
func (r *reader) approval(n *node) {
	if !n.get("approve").isTrue() {
		r.addResult(Result{ID: n.label("approvalrequestid").take(), Content: cmp.Or(n.label("reason").take(), "denied"), IsError: true})
	}
}

// fill sets result's content from n's members with the given keys, and sets
// IsError if n marks a failure.
func (r *reader) fill(result *Result, n *node, keys []string, wrapped bool) {
	var texts []string
	for m := range n.children() {
		if m.state != unread || m.kind() == 'n' {
			continue
		}
		switch {
		case m.key == "iserror" && m.kind() != 't' && m.kind() != 'f':
			r.refuseKind(m, "true or false")
		case m.key == "iserror", m.key == "error" && (m.isEmpty() || m.isTrue() || m.kind() == 'f'):
			result.IsError = m.mark(taken).isTrue() || result.IsError
		case m.key == "status", m.key == "state", m.key == "outcome":
			result.IsError = result.IsError || failures[m.text()]
		case slices.Contains(keys, m.key):
			result.IsError = result.IsError || m.key == "error" || isFailure(m, wrapped)
			if text := r.value(m, wrapped); text != "" {
				texts = append(texts, text)
			}
		}
	}
	result.Content = strings.Join(texts, "\n")
}

// isFailure reports whether a value is Vercel's or Anthropic's wrapper for an error.
func isFailure(value *node, wrapped bool) bool {
	typ := value.label("type").text()
	return wrapped && failures[typ] || strings.HasSuffix(typ, "_tool_result_error")
}

// value returns the text of what a tool gave back. Data is kept as JSON.
func (r *reader) value(n *node, wrapped bool) string {
	if wrapped && n.isObject() && n.key == "output" {
		return r.valuePart(n)
	}
	if !n.isList() {
		return n.take()
	}
	for item := range n.children() {
		if declaredKind(item).class == toolCall {
			r.mention(item, r.peekCall(item))
		}
	}
	// A list holds content parts if its wrapper or key says so, or if it starts with a
	// text part. Any other may be the tool's own data.
	asParts := wrapped && n.key != "result" || n.key == "parts" || n.first.label("type").text() == "text"
	if !asParts {
		return n.take()
	}
	var texts []string
	for item := range n.mark(opened).children() {
		if text := r.valuePart(item); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// valuePart returns the text of one part of a result. One that is not known is kept as JSON.
func (r *reader) valuePart(n *node) string {
	typ := n.label("type").text()
	var inner *node
	switch k := types[typ]; {
	case k.class == attachment:
		return cmp.Or(n.mark(skipped).label("text").take(), "["+typ+"]")
	case k.class == speech:
		inner = n.get("text", "value")
	case typ == "json", typ == "error-text", typ == "error-json", typ == "content":
		inner = n.get("value")
	case typ == "execution-denied":
		return cmp.Or(n.mark(skipped).label("reason").take(), "denied")
	case typ == "" && n.isObject() && n.first != nil && n.first.next == nil:
		if holders[n.first.key].class == attachment {
			return "[" + n.mark(skipped).first.name + "]"
		}
		inner = n.get("text", "json")
	}
	if inner == nil {
		return n.take()
	}
	n.mark(skipped)
	if typ == "content" {
		return r.value(inner, true)
	}
	return inner.take()
}

// nameResults gives each result that has no name the name of the call that it
// answers. Ids can be reused, so that is the first unanswered call with its id, in
// the latest group of calls that has the id.
func nameResults(messages []Message) {
	type queue struct {
		run   int
		names []string
	}
	open := map[string]queue{}
	run, answered := 0, false
	for _, m := range messages {
		if len(m.Calls) > 0 && answered {
			run, answered = run+1, false
			delete(open, "") // a result with no id can only answer a call in the latest group
		}
		for _, c := range m.Calls {
			q := open[c.ID]
			if q.run != run {
				q = queue{run: run}
			}
			open[c.ID] = queue{run, append(q.names, c.Name)}
		}
		for i := range m.Results {
			result := &m.Results[i]
			answered = true
			if q := open[result.ID]; len(q.names) > 0 {
				result.Name = cmp.Or(result.Name, q.names[0])
				open[result.ID] = queue{q.run, q.names[1:]}
			}
		}
	}
}
