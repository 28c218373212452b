package mask

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// Replacer returns a function that replaces the matches of each pattern in turn with
// replacement. It is safe for concurrent use.
//
// Package regexp reads text far more slowly than anything else in a replay does, so the function
// skips a pattern that cannot match, and remembers its results for the texts that it has just seen.
func Replacer(patterns []*regexp.Regexp, replacement string) func(string) string {
	needs := make([][]string, len(patterns))
	for i, re := range patterns {
		tree, _ := syntax.Parse(re.String(), syntax.Perl) // it has been compiled
		needs[i] = needed(tree)
	}
	return remember(func(s string) string {
		for i, re := range patterns {
			if !slices.ContainsFunc(needs[i], func(part string) bool { return !strings.Contains(s, part) }) {
				s = re.ReplaceAllLiteralString(s, replacement)
			}
		}
		return s
	})
}

// needed returns texts that every match of re contains, such as the @ of an address. It need not find them all.
func needed(re *syntax.Regexp) (parts []string) {
	switch {
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, utf8.RuneError): // which matches any invalid byte
		return []string{string(re.Rune)}
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		for _, sub := range re.Sub {
			parts = append(parts, needed(sub)...)
		}
	}
	return parts
}
