package transcript

import (
	"slices"
	"strings"
	"unicode"

	"example.com/assay/internal/base/text"
)

// A scope says which unread text is allowed in a value, as such text could be
// something that was said. Unread calls are rejected in every scope.
type scope uint8

const (
	metadata   scope = iota // any text passes
	unknown                 // the assistant's prose is refused
	suspicious              // any text is refused
)

// Providers add new keys often, so most of these tables match the end of a key.
var (
	// metadataKeys may hold any text.
	metadataKeys = text.Set(`id type role status state phase caller error errors annotations citations logprobs usage extras instructions
		parsed structuredoutput artifact tooluseresult approval environment container context diagnostics
		providerdata provideroptions lckwargs tags labels sources namespace experimentalcontent cachecontrol
		rawinput partialjson finishmessage errormessage statusmessage reasoningcontent reasoningtext toolplan toolcallchunks toolsearchmcptoolnames`)
	metadataEndings = strings.Fields(`metadata details reason reasoning thinking thinkingblocks thought thoughts signature
		filterresults safetychecks safetyratings contextmanagement`)

	// labelEndings may hold a few words, such as "Support Agent" or a date.
	labelEndings = strings.Fields("id name title label description agent author sender user model provider version time date timestamp createdat updatedat createdby type index")

	// suspiciousEndings suggest something said or done.
	suspiciousEndings = strings.Fields(`text content contents parts blocks message messages answer reply response output outputs result results
		transcript speech said refusal completion delta body args arguments input parameters params
		tool tools toolname function functions action actions command commands operation recipient`)

	// callEndings say that the value is a call, or a list of them.
	callEndings = strings.Fields("call calls invocation invocations tooluse tooluses toolrequest toolrequests toolsused toolscalled executedtools executablecode")

	// lookalikeEndings are harmless keys that happen to match an ending above.
	lookalikeEndings = strings.Fields("context transaction interaction recall")
)

func endsIn(key string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

func isMetadata(key string) bool { return metadataKeys[key] || endsIn(key, metadataEndings) }

// checkLeftovers reports an error for anything in n that was not read and could be
// a call or something said.
func (r *reader) checkLeftovers(n *node, s scope) {
	switch n.state {
	case taken:
		return
	case opened:
		s = unknown
	case skipped:
		s = metadata
	case unread:
		if !n.hasText && n.first == nil {
			r.checkEmpty(n)
			return
		}
		s = r.checkKey(n, s)
	}
	switch {
	case n.isString():
		r.checkString(n, s)
	case n.isObject():
		s = r.checkObject(n, s)
	}
	for child := range n.children() {
		if r.err == nil {
			r.checkLeftovers(child, s)
		}
	}
}

// checkEmpty rejects an unknown list of calls even when it is empty, so that the
// mistake is found before a call is missed.
func (r *reader) checkEmpty(n *node) {
	if n.isList() && endsIn(n.key, callEndings) && n.parent.parent == nil && n.parent.state == opened && !n.parent.has("toolcalls") {
		r.refuse(n.parent, "unknown key %q; a message has content, parts or tool_calls", n.name)
	}
}

// checkKey returns the scope for n's value. If n's key says that it holds calls,
// it records them as mentions.
func (r *reader) checkKey(n *node, s scope) scope {
	switch {
	case n.key == "", endsIn(n.key, lookalikeEndings) && !isMetadata(n.key):
	case endsIn(n.key, callEndings):
		r.mentionAll(n)
	case s == metadata || isMetadata(n.key):
		return metadata
	case n.isList() && (strings.Contains(n.key, "tool") || strings.Contains(n.key, "call")) && !strings.HasSuffix(n.key, "ids"):
		return suspicious
	case endsIn(n.key, suspiciousEndings):
		if !n.hasText && endsIn(n.key, argumentKeys) {
			r.refuseLeftover(n)
		}
		return suspicious
	}
	return s
}

// checkObject records n as a mention if it looks like a call, and returns the
// scope for its members.
func (r *reader) checkObject(n *node, s scope) scope {
	if schema := n.get("parameters"); schema.get("properties").isObject() || schema.label("type").text() == "object" {
		schema.take() // this is a tool's definition
	}
	if r.looksLikeCall(n, s) {
		r.mention(n, r.peekCall(n))
	}
	if s == metadata && roles[n.label("role").text()] == assistant {
		return unknown // an assistant message inside metadata may only repeat the item's own text
	}
	return s
}

func (r *reader) checkString(n *node, s scope) {
	if !n.hasText {
		return
	}
	if first := n.raw[1]; s == metadata && first != '{' && first != '[' && first != ' ' && first != '\\' {
		return
	}
	text := n.text()
	if inner := parseEmbedded(text); inner != nil {
		inner.parent, inner.name = n.parent, n.name
		r.checkLeftovers(inner, s)
		return
	}
	couldBeSaid := s == suspicious || s == unknown && r.role == assistant && !endsIn(n.key, labelEndings) && isProse(text)
	if couldBeSaid && !r.said.has(text) {
		r.refuseLeftover(n)
	}
}

// parseEmbedded returns the object or list that a string holds as JSON, or nil.
func parseEmbedded(text string) *node {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		return parse([]byte(text))
	}
	return nil
}

// isProse reports whether s has several words, a parenthesis as in f(x), or a
// script without spaces. Ids, dates and flags have none of these.
func isProse(s string) bool {
	words := 0
	for field := range strings.FieldsSeq(s) {
		if strings.ContainsFunc(field, unicode.IsLetter) {
			words++
		}
	}
	return words > 1 || strings.Contains(s, "(") || strings.ContainsFunc(s, text.Unspaced)
}

// refuseLeftover reports an error that names the outermost unread key above n.
func (r *reader) refuseLeftover(n *node) {
	for n.parent.state == unread || n.parent.isList() {
		n = n.parent
	}
	r.refuse(n.parent, "unknown key %q may hold a call or something said; move that to content or tool_calls, or else under metadata", n.name)
}

// refuseUnknownKeys rejects the unread keys of an object that has no known
// content, as any of them could be its content.
func (r *reader) refuseUnknownKeys(n *node, remedy string) {
	for m := range n.children() {
		if m.state == unread && (m.hasText || m.isObject() || m.isList() || m.kind() == '0') && !isMetadata(m.key) && !endsIn(m.key, labelEndings) {
			r.refuse(n, "unknown key %q; %s", m.name, remedy)
		}
	}
}
