package judgefake

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A bag is the set of a text's words, roughly stemmed and without stop words.
type bag map[string]bool

var stopWords = strings.Fields(`a about after all am an and any are as at be but by can could did do does for from get
	had has have how i if in into is it its long many may me much must my of on or our please s should so t than that the
	their them then there these they this to up us was we were what when where which who why will with would yes you your`)

func words(text string) bag {
	b := bag{}
	notWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, w := range strings.FieldsFunc(strings.ToLower(text), notWord) {
		if slices.Contains(stopWords, w) {
			continue
		}
		for _, ending := range []string{"s", "able", "ing", "ed", "e"} {
			if stem := strings.TrimSuffix(w, ending); len(stem) >= 3 {
				w = stem
			}
		}
		b[w] = true
	}
	return b
}

// within returns the share of b's words that source has, which is 1 if b has none.
func (b bag) within(source bag) float64 {
	if len(b) == 0 {
		return 1
	}
	n := 0
	for w := range b {
		if source[w] {
			n++
		}
	}
	return float64(n) / float64(len(b))
}

// supportedBy reports whether source has most of a claim's words, and each of
// its numbers and negations.
func (b bag) supportedBy(source bag) bool {
	for w := range b {
		exact := strings.ContainsFunc(w, unicode.IsDigit) || w == "not" || w == "never" || w == "cannot"
		if exact && !source[w] {
			return false
		}
	}
	return b.within(source) >= 0.6
}

var sentenceEnd = regexp.MustCompile(`[.!?]+(\s+|$)|\n+`)

func sentences(text string) []string {
	return slices.DeleteFunc(sentenceEnd.Split(text, -1), func(s string) bool { return len(words(s)) == 0 })
}

// unsupported returns the first sentence of text that source does not support, or "".
func unsupported(text string, source bag) string {
	for _, s := range sentences(text) {
		if !words(s).supportedBy(source) {
			return strings.TrimSpace(s)
		}
	}
	return ""
}
