package phrase

import (
	"strings"
	"unicode"

	"example.com/assay/internal/base/text"
)

var (
	// numberBefore matches text that makes the digits after it part of a longer
	// number: more digits, a decimal point, a minus sign or a numerator.
	numberBefore = text.LazyRegexp(`(\p{Nd}[.'⁄^]?|(^|[\s($€£"':=~])\.|(^|[ ($€£"':=~])-|(^|[^\p{Nd}/])\p{Nd}/)$`)
	// numberAfter matches text that makes the digits before it part of a longer number.
	numberAfter = text.LazyRegexp(`^([.'⁄^]?\p{Nd}|\+?[ -]?(hundred|thousand|[mb]illion|trillion|bn|mln)\b|k\b|[万萬亿億])`)
	moneyAfter  = text.LazyRegexp(`^(mm?|b)\b`)
	noCents     = text.LazyRegexp(`^\.00?($|[^\p{Nd}])`)
	// groupBefore and group match thousands that a space separates, as in 5 000.
	groupBefore = text.LazyRegexp(`(^|[^\pL\pN])\p{Nd}{1,3} $`)
	group       = text.LazyRegexp(`^\p{Nd}{3}($|\P{Nd})`)
	// withCommas matches digits and commas that can be read as one number rather than a list.
	withCommas = text.LazyRegexp(`^(\d{1,3}(,\d{2,3})*,\d{3}|\d{1,3},\d+|\d+,\d\d?)$`)
)

// commaJoins reports whether the comma between before and after is inside a number.
func commaJoins(before, after string) bool {
	const digits = "0123456789,"
	if !unicode.IsDigit(lastRune(before)) || !unicode.IsDigit(firstRune(after)) {
		return false
	}
	left, right := before[len(strings.TrimRight(before, digits)):], after[:len(after)-len(strings.TrimLeft(after, digits))]
	return withCommas().MatchString(strings.Trim(left+","+right, ","))
}

// OutsideNumbers is a [Place] that rejects a match inside a longer number, such as
// "5 days" in "2.5 days" or "$5" in "$5,000". It expects text in lower case.
func OutsideNumbers(before, match, after string) bool {
	const window = 24 // enough context for every pattern, and keeps long texts cheap
	before, after = before[max(0, len(before)-window):], after[:min(len(after), window)]
	if unicode.IsDigit(firstRune(match)) {
		left, comma := strings.CutSuffix(before, ",")
		if comma && commaJoins(left, match+after) || numberBefore().MatchString(before) || groupBefore().MatchString(before) && group().MatchString(match+after) {
			return false
		}
	}
	if !unicode.IsDigit(lastRune(match)) {
		return true
	}
	if noCents().MatchString(after) {
		after = strings.TrimLeft(after[1:], "0")
	}
	rest, spaced := strings.CutPrefix(after, " ")
	switch right, comma := strings.CutPrefix(after, ","); {
	case comma && commaJoins(before+match, right), numberAfter().MatchString(after), spaced && group().MatchString(rest) && groupBefore().MatchString(before+match+" "):
		return false
	case moneyAfter().MatchString(after): // m means million in $5m, but may mean metres in 5m
		return !unicode.Is(unicode.Sc, lastRune(strings.TrimRight(before+match, "0123456789.,")))
	}
	return true
}

// ForNumbers prepares s for reading numbers: it removes escapes and Markdown, and
// normalises characters. It keeps those such as ² and ½, which would otherwise
// turn into digits.
func ForNumbers(s string) string {
	var b strings.Builder
	for s = unescape(s); s != ""; {
		i := strings.IndexFunc(s, func(r rune) bool { return unicode.Is(unicode.No, r) })
		if i < 0 {
			b.WriteString(plainCharacters(s))
			break
		}
		kept := string(firstRune(s[i:]))
		b.WriteString(plainCharacters(s[:i]) + kept)
		s = s[i+len(kept):]
	}
	return unmark(b.String())
}
