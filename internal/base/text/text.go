// Package text normalises, sorts, hashes and parses text that people type: line endings, blanks,
// numbers and {{name}} templates.
package text

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

var variable = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// Expand replaces each {{name}} in template with value(name). Substituted text is
// not expanded again.
func Expand(template string, value func(name string) string) string {
	if !strings.Contains(template, "{{") {
		return template
	}
	return variable.ReplaceAllStringFunc(template, func(v string) string { return value(strings.TrimSpace(strings.Trim(v, "{}"))) })
}

// LF converts CRLF to LF, so that git's line-ending settings cannot change a request.
func LF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// CRToLF converts all line endings to LF if the first line ends in a lone CR, as
// in Excel's "Macintosh CSV".
func CRToLF(data []byte) []byte {
	first, _, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.Contains(bytes.TrimRight(first, "\r"), []byte("\r")) {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// Blank reports whether s has only white space and invisible characters.
func Blank(s string) bool { return Trim(s) == "" }

// Trim removes white space and invisible characters from both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, invisible) }

func invisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// Set returns the words in s as a set.
func Set(s string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(s) {
		set[word] = true
	}
	return set
}
