package mask

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	objectStart = regexp.MustCompile(`\{\s*"`)
	escape      = regexp.MustCompile(`\\(u....|.)`)
)

// shield starts a block of private-use characters. Each stands in for a byte of a JSON
// escape while patterns are applied, so that none takes the n of \n for a letter.
const shield = 0x10FF00

// aroundJSON masks each token of the JSON objects in s, and then s as a whole.
//
// A tool's arguments are met alone, as a string in a reply, and within a judge's
// prompt. Replay works only if they are masked alike in all three.
func (m *Masker) aroundJSON(s string) string {
	if !strings.Contains(s, "{") || strings.ContainsFunc(s, isShield) {
		return m.Plain(s)
	}
	var b strings.Builder
	for {
		at := objectStart.FindStringIndex(s)
		if at == nil {
			break
		}
		n, ok := valueLength(s[at[0]:])
		end := at[0] + max(n, 1)
		if ok {
			b.WriteString(s[:at[0]])
			b.WriteString(escape.ReplaceAllStringFunc(m.object(s[at[0]:end]), shielded))
		} else {
			b.WriteString(s[:end])
		}
		s = s[end:]
	}
	return unshielded(m.Plain(b.String() + s))
}

// valueLength returns the length of the JSON value that s starts with. If there is
// none, it returns how far s could be the start of one, and false.
func valueLength(s string) (n int, ok bool) {
	dec := jsontext.NewDecoder(strings.NewReader(s), lenient)
	err := dec.SkipValue()
	return int(dec.InputOffset()), err == nil
}

// object masks every key, string and number in an object.
func (m *Masker) object(s string) string {
	d := document{text: s}
	d.scan(0, len(s), &container{})
	for i := range d.tokens {
		d.tokens[i].masked = m.token(&d.tokens[i])
	}
	return d.String()
}

func isShield(r rune) bool { return r >= shield }

func shielded(escape string) string {
	return strings.Map(func(r rune) rune { return shield + r }, escape)
}

func unshielded(s string) string {
	if !strings.ContainsFunc(s, isShield) {
		return s
	}
	var b []byte
	for len(s) > 0 { // not strings.Map, which would replace invalid UTF-8
		r, size := utf8.DecodeRuneInString(s)
		if isShield(r) {
			b = append(b, byte(r-shield))
		} else {
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return string(b)
}
