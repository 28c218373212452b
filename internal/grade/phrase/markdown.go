package phrase

import (
	"strings"
	"unicode"

	"example.com/assay/internal/base/text"
)

// marks are the characters of emphasis, strikethrough and code.
const marks = "*_~`"

var (
	link      = text.LazyRegexp(`\[([^\[\]]*)\]\([^()]*\)`)
	footnote  = text.LazyRegexp(`([.,]\[\d+\])\([^()]*\)`)
	formula   = text.LazyRegexp(`\$([\d.,]+)\$|\\\(([\d.,\\%$]+)\\\)`) // a number alone, in LaTeX
	inlineTag = text.LazyRegexp(`(?i)</?(a|b|i|u|s|em|strong|code|kbd|mark|span|small|del|ins)(\s[^<>]*)?>`)
	breakTag  = text.LazyRegexp(`(?i)<br\s*/?>`)
)

// unmark removes inline Markdown. It does not use a Markdown parser, because models write
// emphasis that a parser rejects, such as **$90**each, and readers still see the phrase.
func unmark(s string) string {
	if s = strings.ReplaceAll(s, "{,}", ","); strings.Count(s, "$") > 1 || strings.Contains(s, `\(`) {
		s = formula().ReplaceAllString(s, "$1$2")
	}
	if strings.Contains(s, `\`) {
		s = dropBackslashes(s)
	}
	if strings.Contains(s, "](") {
		s = link().ReplaceAllString(footnote().ReplaceAllString(s, "$1"), "$1")
	}
	if strings.Contains(s, "<") {
		s = breakTag().ReplaceAllString(inlineTag().ReplaceAllString(s, ""), "\n")
	}
	if !hasAnyByte(s, marks) {
		return s
	}
	bold := strings.Count(s, "**") > 1
	var b strings.Builder
	b.Grow(len(s))
	for {
		before, run, after := cutMarks(s)
		b.WriteString(before)
		if run == "" {
			return b.String()
		}
		if isText(run, lastRune(before), firstRune(after), bold) {
			b.WriteString(run)
		}
		s = after
	}
}

// cutMarks cuts s around its first run of one mark.
func cutMarks(s string) (before, run, after string) {
	i := strings.IndexAny(s, marks)
	if i < 0 {
		return s, "", ""
	}
	after = strings.TrimLeft(s[i:], s[i:i+1])
	return s[:i], s[i : len(s)-len(after)], after
}

// isText reports whether a run of marks is literal text, as in snake_case, 2*3 and ~5.
func isText(run string, before, after rune, bold bool) bool {
	switch run[0] {
	case '_':
		return inWord(before) && inWord(after)
	case '*':
		return unicode.IsDigit(before) && unicode.IsDigit(after) && (run == "*" || !bold)
	}
	return run == "~"
}

// hasPairedMarks reports whether s has its own Markdown, as a phrase copied from
// an answer may. Emphasis around all of s, as in *smiles*, does not count: there
// the marks are part of the phrase.
func hasPairedMarks(s string) bool {
	if inner := strings.Trim(s, "*_"); !strings.ContainsAny(inner, "*`~") {
		return false
	}
	runs := 0
	for _, run, rest := cutMarks(s); run != ""; _, run, rest = cutMarks(rest) {
		runs++
	}
	return runs > 0 && runs%2 == 0
}

// dropBackslashes removes the backslashes that escape punctuation or a line break.
func dropBackslashes(s string) string {
	b := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n", s[i+1]) >= 0 {
			i++
		}
		b = append(b, s[i])
	}
	return string(b)
}

// inWord reports whether r is a word character in a script that separates words with spaces.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !text.Unspaced(r)
}
