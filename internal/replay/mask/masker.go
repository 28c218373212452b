package mask

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/naming"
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
type Masker struct{ Rules }

// ForCase returns a masker for one case, with its own copy of the secrets.
func (r Rules) ForCase() *Masker {
	r.Secrets = r.Secrets.Clone()
	return &Masker{r}
}

// Text returns s with secrets and redacted text masked, so that it can be stored or shown.
func (m *Masker) Text(s string) string {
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

// JSON applies [Masker.Text] to the string values in data, which is JSON or
// holds JSON, as an event stream does. All other bytes stay as they are.
func (m *Masker) JSON(data []byte) []byte {
	if m.Redact == nil && !m.Secrets.MayBeIn(data) {
		return data
	}
	return rewriteStrings(data, m.value)
}

var toolCallID = regexp.MustCompile(`^(call|toolu|srvtoolu|mcptoolu|tooluse)_[\w-]+$`)

// value masks one JSON string. It does not redact a tool call's id, which is
// random and must stay distinct from other ids.
func (m *Masker) value(key, value string) string {
	if isID(key) && toolCallID.MatchString(value) {
		return m.Secrets.Scrub(value)
	}
	return m.Text(value)
}

func isID(key string) bool { return strings.HasSuffix(strings.ToLower(key), "id") }

// rewriteStrings replaces each string value in data with change(key, value), where
// key is the last object key before it.
func rewriteStrings(data []byte, change func(key, value string) string) []byte {
	var out []byte
	key, copied := "", 0
	for start := 0; start < len(data); start++ {
		if data[start] != '"' {
			continue
		}
		end := start + 1
		for end < len(data) && data[end] != '"' {
			if data[end] == '\\' {
				end++
			}
			end++
		}
		end = min(end+1, len(data))
		value, err := jsontext.AppendUnquote(nil, data[start:end])
		if bytes.HasPrefix(bytes.TrimLeft(data[end:], " "), []byte(":")) {
			key = string(value)
		} else if s := change(key, string(value)); err == nil && s != string(value) {
			out, _ = jsontext.AppendQuote(append(out, data[copied:start]...), s)
			copied = end
		}
		start = end - 1
	}
	if copied == 0 {
		return data
	}
	return append(out, data[copied:]...)
}

// Reply masks a model's reply. In JSON it redacts only string values, so that a
// pattern for numbers cannot break the syntax. masked reports whether what the
// model said changed, as opposed to the provider's metadata.
func (m *Masker) Reply(s, model string) (stored string, masked bool) {
	data := []byte(s)
	if m.Redact == nil && !m.Secrets.MayBeIn(data) {
		return s, false
	}
	if !isStructured(data) {
		stored = m.Text(s)
		return stored, stored != s
	}
	s = string(rewriteStrings(data, func(key, value string) string {
		scrubbed := m.value(key, value)
		masked = masked || scrubbed != value && !isBookkeeping(key, value, model)
		return scrubbed
	}))
	stored = m.Secrets.Scrub(s)
	return stored, masked || stored != s
}

// isStructured reports whether masking could break data's syntax. A number by itself is plain text.
func isStructured(data []byte) bool {
	v := jsontext.Value(data)
	return v.Kind() != '0' && v.IsValid() || endpoint.IsStream(data)
}

var providerID = regexp.MustCompile(`^(chatcmpl|cmpl|gen|msg|resp|req|fc|rs|call|toolu)[-_]`)

// isBookkeeping reports whether a value in a reply is the provider's metadata,
// such as an id, and not something that the model said.
func isBookkeeping(key, value, model string) bool {
	switch naming.Key(key) {
	case "systemfingerprint", "responseid", "obfuscation", "encryptedcontent", "thoughtsignature":
		return true
	case "signature":
		return len(value) > 100
	case "model", "modelversion":
		family, _, _ := strings.Cut(model, "-")
		return family != "" && strings.HasPrefix(value, family)
	}
	return isID(key) && providerID.MatchString(value)
}

// IsIn reports whether a reply has a [Marker] in what the model said.
func IsIn(reply, model string) (found bool) {
	if !strings.Contains(reply, Marker) {
		return false
	}
	if !isStructured([]byte(reply)) {
		return true
	}
	rewriteStrings([]byte(reply), func(key, value string) string {
		found = found || strings.Contains(value, Marker) && !isBookkeeping(key, value, model)
		return value
	})
	return found
}
