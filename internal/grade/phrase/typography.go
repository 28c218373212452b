// Package phrase finds what a person typed in what a model wrote.
//
// Models write their text with Markdown, escapes, curly quotation marks and special
// spaces. None of that changes what a reader sees, so none of it may change a verdict.
package phrase

import (
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"example.com/assay/internal/base/text"
)

// Fold returns s in plain characters, one letter case and single spaces.
func Fold(s string) string { return strings.TrimSpace(oneLine(lower(squeeze(plainCharacters(s))))) }

var (
	looksLikeJSON = text.LazyRegexp(`^\s*["{\[]|[{\[]\s*\\*"`)
	unicodeEscape = text.LazyRegexp(`(\\+u[0-9a-fA-F]{4})+`)
	entity        = text.LazyRegexp(`&lt;[a-zA-Z/!]|&#?\w+;`)
	jsonEscapes   = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\/`, "/", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\f`, "\f", `\b`, "")
)

// unescape decodes JSON and HTML escapes in place, without parsing, so that it
// also handles JSON inside prose or a code fence.
func unescape(s string) string {
	if strings.Contains(s, `\`) {
		s = unicodeEscape().ReplaceAllStringFunc(s, decodeUTF16)
		if strings.Contains(s, `{\"`) || strings.Contains(s, `[\"`) { // JSON inside a JSON string
			s = jsonEscapes.Replace(s)
		}
		if looksLikeJSON().MatchString(s) {
			s = jsonEscapes.Replace(s)
		}
	}
	if strings.Contains(s, "&") {
		s = entity().ReplaceAllStringFunc(s, decodeEntity)
	}
	return s
}

// decodeEntity decodes an HTML entity. It leaves an escaped tag such as &lt;script
// alone, so that a correctly escaped tag does not match a forbidden one.
func decodeEntity(s string) string {
	if !strings.HasSuffix(s, ";") {
		return s
	}
	return html.UnescapeString(s)
}

func decodeUTF16(escapes string) string {
	var units []uint16
	for hex := range strings.FieldsFuncSeq(escapes, func(r rune) bool { return r == '\\' || r == 'u' }) {
		unit, _ := strconv.ParseUint(hex, 16, 16) // the pattern has checked it
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}

// plainCharacters replaces typographic characters with their keyboard equivalents,
// and drops invisible ones.
func plainCharacters(s string) string {
	if text.IsASCII(s) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	var previous rune
	for _, r := range s {
		if (unicode.IsDigit(previous) || previous == '.' || previous == ',') && unicode.Is(unicode.No, r) {
			b.WriteByte('^') // or 10² would become 102
		}
		if previous = keyboardTwin(r); previous >= 0 {
			b.WriteRune(previous)
		}
	}
	return strings.Map(keyboardTwin, norm.NFKC.String(b.String()))
}

const (
	singleQuotes = "‘’‚‛‹›ʼʻ′´"
	doubleQuotes = "“”„‟«»″「」『』"
)

// keyboardTwin returns the keyboard equivalent of r, or -1 if r is invisible.
func keyboardTwin(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case strings.ContainsRune(singleQuotes, r):
		return '\''
	case strings.ContainsRune(doubleQuotes, r):
		return '"'
	case unicode.IsLetter(r):
		return r
	case unicode.Is(unicode.Dash, r):
		return '-'
	case unicode.IsSpace(r):
		return ' '
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return -1
	}
	return r
}

// isTypography reports whether s consists only of characters that normalisation
// changes or removes, such as an em dash or ™.
func isTypography(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		plain := keyboardTwin(r)
		isVariant := plain != r || !isAlphanumeric(r) && !norm.NFKC.IsNormalString(string(r))
		return !isVariant && !unicode.IsSpace(r) && !strings.ContainsRune(`-'"\`+marks, r)
	})
}

var turkishI = strings.NewReplacer("i\u0307", "i", "ı", "i")

// lower returns s in one letter case. Turkish pairs I with ı and İ with i, so all four are one letter.
func lower(s string) string {
	if text.IsASCII(s) {
		return strings.ToLower(s)
	}
	return norm.NFKC.String(turkishI.Replace(cases.Fold().String(s)))
}

// squeeze turns each run of white space into one line break, if it has any, or else one space.
func squeeze(s string) string {
	if !hasAnyByte(s, "\t\n\v\f\r") && !strings.Contains(s, "  ") {
		return s
	}
	b := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		last := len(b) - 1
		switch {
		case c != ' ' && (c < '\t' || c > '\r'):
			b = append(b, c)
			continue
		case last < 0 || b[last] != ' ' && b[last] != '\n':
			b = append(b, ' ')
		}
		if c == '\n' {
			b[len(b)-1] = c
		}
	}
	return string(b)
}

func oneLine(s string) string { return strings.ReplaceAll(s, "\n", " ") }

var spacedDash = text.LazyRegexp(`\b(?: -+ |--+)\b|([\pL\pN])(?: -+ |--+)([\pL\pN])`)

var spacedPercent = text.LazyRegexp(`(\d) %`)

// closeUp writes "1 - 2" and "1--2" as "1-2", and "5 %" as "5%".
func closeUp(s string) string {
	// A search that starts with a space stops at every word, so rule it out first.
	if strings.Contains(s, "- ") && strings.Contains(s, " - ") || strings.Contains(s, "--") {
		s = spacedDash().ReplaceAllString(s, "$1-$2")
	}
	if strings.Contains(s, "%") && strings.Contains(s, " %") {
		s = spacedPercent().ReplaceAllString(s, "$1%")
	}
	return s
}

// hasAnyByte is strings.ContainsAny for a few ASCII characters. It is several times
// faster on long text, as each search is vectorised.
func hasAnyByte(s, chars string) bool {
	for i := range len(chars) {
		if strings.IndexByte(s, chars[i]) >= 0 {
			return true
		}
	}
	return false
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}
