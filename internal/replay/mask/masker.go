package mask

import (
	"regexp"
	"strings"
)

// Rules say what a suite masks.
type Rules struct {
	Secrets *Secrets
	// Redact, if set, rewrites every text that is stored.
	Redact func(string) string
	// Normalize, if set, rewrites the text of a request before it is matched or stored.
	Normalize func(string) string
	// OwnMasks reports that Redact includes the user's own function, which may replace
	// text with something other than [Marker].
	OwnMasks bool
}

// A Masker applies the rules to one case, and learns the secrets that the case's requests carry.
type Masker struct {
	Rules
	source func() string // the text that excerpts were cut from, if it is known
}

// ForCase returns a masker for one case, with its own copy of the secrets.
func (r Rules) ForCase() *Masker {
	r.Secrets = r.Secrets.Clone()
	return &Masker{Rules: r}
}

// Text returns s with secrets and redacted text masked, so that it can be stored or shown.
// A JSON object in s is masked as it would be alone, and stays valid unless a match
// spans several of its parts. A masked number in it becomes a string.
func (m *Masker) Text(s string) string {
	if m.Redact == nil {
		return m.Secrets.Scrub(s)
	}
	return m.aroundJSON(m.cutEnds(s))
}

// Plain masks s with no regard for its structure.
func (m *Masker) Plain(s string) string {
	if s = m.Secrets.Scrub(s); m.Redact != nil {
		s = m.Redact(s)
	}
	return s
}

// Normalized applies Normalize to s, to remove text that differs on every run.
func (m *Masker) Normalized(s string) string {
	if m.Normalize == nil {
		return s
	}
	return m.Normalize(s)
}

// JSON applies [Masker.Text] to the string values in data, which is JSON or a piece
// of it, and to the keys and numbers in a tool's arguments or an output's state. All other
// bytes stay as they are.
func (m *Masker) JSON(data []byte) []byte {
	if m.Redact == nil && !m.Secrets.MayBeIn(data) {
		return data
	}
	d := document{text: string(data)}
	d.scan(0, len(data), &container{})
	for i := range d.tokens {
		if t := &d.tokens[i]; t.kind == stringToken || t.in.isData || t.inState() {
			t.masked = m.token(t)
		}
	}
	return []byte(d.String())
}

// inState reports whether t is an output's state, or a part of it. These keys are not
// among [dataKeys], as a provider's reply may have a state of its own.
func (t *token) inState() bool {
	isState := func(key string) bool { return key == "state" || key == "initial_state" }
	for c := t.in; c != nil; c = c.parent {
		if isState(c.key) {
			return true
		}
	}
	return t.kind == numberToken && isState(t.key)
}

var toolCallID = regexp.MustCompile(`^(call|toolu|srvtoolu|mcptoolu|tooluse)_[\w-]+$`)

// token masks one token. It does not redact a tool call's id, which is random and
// must stay distinct from other ids.
func (m *Masker) token(t *token) string {
	if t.kind == stringToken && isID(t.key) && toolCallID.MatchString(t.text) {
		return m.Secrets.Scrub(t.text)
	}
	return m.Text(t.text)
}

func isID(key string) bool { return strings.HasSuffix(strings.ToLower(key), "id") }
