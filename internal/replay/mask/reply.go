package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
)

// Reply masks a model's reply. In JSON it leaves the provider's own keys and numbers
// alone, so that an SDK can still decode it. In a stream it masks each text as a whole,
// however the events split it. masked reports whether what the model said changed,
// as opposed to the provider's metadata.
func (m *Masker) Reply(s, model string) (stored string, masked bool) {
	if m.Redact == nil && (m.Secrets.isEmpty() || !mayBeStream(s) && !m.Secrets.MayBeIn([]byte(s))) {
		return s, false
	}
	d, isStream := parseReply(s)
	if d == nil {
		stored = m.Text(s)
		return stored, stored != s
	}
	var texts splitTexts
	for i := range d.tokens {
		if t := &d.tokens[i]; isStream && t.isPiece() {
			texts.add(t)
		} else if t.isSaid() {
			t.masked = m.token(t)
		}
	}
	texts.mask(m.Text)
	masked = slices.ContainsFunc(d.tokens, func(t token) bool { return t.changed() && !t.isBookkeeping(model) })
	if masked {
		d.dropLogprobs()
	}
	s = d.String()
	stored = m.Secrets.Scrub(s)
	return stored, masked || stored != s
}

// IsIn reports whether a reply has a [Marker] in what the model said.
func IsIn(reply, model string) bool {
	if !strings.Contains(reply, Marker) {
		return false
	}
	d, _ := parseReply(reply)
	return d == nil || slices.ContainsFunc(d.tokens, func(t token) bool {
		return strings.Contains(t.text, Marker) && !t.isBookkeeping(model)
	})
}

var (
	// A provider's keys are words, and its long numbers are times and sizes.
	dataKey       = regexp.MustCompile(`.[@ ]|\d{4}`)
	longInteger   = regexp.MustCompile(`^-?\d{7,}$`)
	measureEnding = regexp.MustCompile(`(?i:created|updated|time|timestamp|duration|latency|seed|tokens|count|bytes|size|length|index|ticks)$|_(at|ms|ns)$|[a-z](At|Ms)$`)

	binaryKeys = text.Set("embedding b64_json partial_image_b64 data")
)

// isSaid reports whether t can be masked without harm to the reply's structure.
func (t *token) isSaid() bool {
	switch {
	case t.in.isData:
		return true
	case t.kind == keyToken:
		return dataKey.MatchString(t.text)
	case t.kind == numberToken:
		return len(t.text) >= 7 && longInteger.MatchString(t.text) && !measureEnding.MatchString(t.key)
	}
	// A pattern matches a vector or an image only by chance. Short data may be text.
	return !binaryKeys[t.key] || t.key == "data" && len(t.text) < 256 || !isBase64(t.text)
}

// isBase64 is no regular expression, as those are slow over an image or a vector.
func isBase64(s string) bool {
	s = strings.TrimRight(s, "=")
	return s != "" && strings.TrimLeft(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") == ""
}

var providerID = regexp.MustCompile(`^(chatcmpl|cmpl|gen|msg|resp|req|fc|rs|call|toolu)[-_]`)

// isBookkeeping reports whether t is the provider's metadata, such as an id, and not
// something that the model said.
func (t *token) isBookkeeping(model string) bool {
	if t.kind != stringToken {
		return false
	}
	switch naming.Key(t.key) {
	case "systemfingerprint", "responseid", "obfuscation", "encryptedcontent", "thoughtsignature":
		return true
	case "signature":
		return len(t.text) > 100
	case "p": // Bedrock's padding
		return strings.HasPrefix(t.text, "abcdefgh")
	case "model", "modelversion":
		family, _, _ := strings.Cut(model, "-")
		return family != "" && strings.HasPrefix(t.text, family)
	}
	return isID(t.key) && providerID.MatchString(t.text)
}

var logprobsKeys = text.Set("logprobs logprobsResult prompt_logprobs")

// dropLogprobs empties the reply's log probabilities, which spell out its text token
// by token, in bytes, and among the alternatives to each token.
func (d *document) dropLogprobs() {
	dropped := map[*container]bool{}
	for i := range len(d.tokens) {
		c := d.tokens[i].in
		if !logprobsKeys[c.key] || c.isData {
			continue
		}
		for c.parent.isList && c.parent.key == c.key {
			c = c.parent
		}
		if !dropped[c] && c.end > 0 {
			dropped[c] = true
			empty := d.text[c.start:c.start+1] + d.text[c.end-1:c.end]
			d.tokens = append(d.tokens, token{kind: rawToken, start: c.start, end: c.end, in: c, masked: empty})
		}
	}
	slices.SortStableFunc(d.tokens, func(a, b token) int { return cmp.Compare(a.start, b.start) })
}
