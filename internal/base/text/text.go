// Package text reads what people type: line endings, blanks, numbers and templates.
package text

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

var variable = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// Expand replaces each {{name}} in template with value(name), in one pass: what
// a variable brings in is never expanded itself.
func Expand(template string, value func(name string) string) string {
	if !strings.Contains(template, "{{") {
		return template
	}
	return variable.ReplaceAllStringFunc(template, func(v string) string { return value(strings.TrimSpace(strings.Trim(v, "{}"))) })
}

// LF rewrites Windows line endings, so that a checkout's settings change no request.
func LF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// MendCR gives line feeds to a file whose first line ends in a carriage return alone,
// as in Excel's "Macintosh CSV".
func MendCR(data []byte) []byte {
	first, _, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.Contains(bytes.TrimRight(first, "\r"), []byte("\r")) {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// Blank reports whether s shows nothing.
func Blank(s string) bool { return Trim(s) == "" }

// Trim removes what does not show from both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, invisible) }

func invisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }
