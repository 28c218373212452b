package mask

import (
	"fmt"
	"iter"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Compile compiles a user's pattern for [Replacer]. One that matches empty text is an error.
func Compile(pattern string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(pattern)
	if err == nil && re.MatchString("") {
		return nil, fmt.Errorf("%q matches empty text; make it need some", pattern)
	}
	return re, err
}

// Replacer returns a function that replaces the matches of each pattern in turn with
// replacement. It is safe for concurrent use.
//
// Package regexp reads text far more slowly than anything else in a replay does, so the function
// shows it only the stretches that could hold a match, and remembers the texts that it has just seen.
func Replacer(patterns []*regexp.Regexp, replacement string) func(string) string {
	outlined := make([]pattern, len(patterns))
	for i, re := range patterns {
		tree, _ := syntax.Parse(re.String(), syntax.Perl) // it has been compiled
		outlined[i].re = re
		outlined[i].least = outlined[i].add(tree, true)
	}
	return remember(func(s string) string {
		for i := range outlined {
			s = outlined[i].replace(s, replacement)
		}
		return s
	})
}

// A pattern is a regular expression, and what all its matches have in common.
type pattern struct {
	re    *regexp.Regexp
	bytes [256]bool // a match has no other
	least int       // it is no shorter
	parts []string  // it contains each, such as the @ of an address
}

// replace gives what p.re.ReplaceAllLiteralString does.
func (p *pattern) replace(s, replacement string) string {
	if p.least == 0 {
		return p.re.ReplaceAllLiteralString(s, replacement)
	}
	var b strings.Builder
	copied := 0
	for start, end := range p.stretches(s) {
		// A byte on each side lets \b, ^ and $ see what they would in s. No match can include it.
		start, end = max(start-1, 0), min(end+1, len(s))
		for _, match := range p.re.FindAllStringIndex(s[start:end], -1) {
			b.WriteString(s[copied : start+match[0]])
			b.WriteString(replacement)
			copied = start + match[1]
		}
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}

// stretches yields the bounds of each run of p's bytes in s that could hold a match.
func (p *pattern) stretches(s string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(s); start = end + 1 {
			for end = start; end < len(s) && p.bytes[s[end]]; {
				end++
			}
			lacks := func(part string) bool { return !strings.Contains(s[start:end], part) }
			if end-start >= p.least && !slices.ContainsFunc(p.parts, lacks) && !yield(start, end) {
				return
			}
		}
	}
}

// add notes a piece of the pattern, and returns the fewest characters that it matches.
// always reports that every match of the pattern goes through it.
func (p *pattern) add(re *syntax.Regexp, always bool) (least int) {
	switch re.Op {
	case syntax.OpLiteral:
		p.addLiteral(re, always)
		return len(re.Rune)
	case syntax.OpCharClass:
		for pair := range slices.Chunk(re.Rune, 2) {
			p.allow(pair[0], pair[1])
		}
		return 1
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		p.allow(0, unicode.MaxRune)
		return 1
	case syntax.OpQuest, syntax.OpStar:
		p.add(re.Sub[0], false)
		return 0
	case syntax.OpRepeat:
		return re.Min * p.add(re.Sub[0], always && re.Min > 0)
	case syntax.OpAlternate:
		least = math.MaxInt
		for _, sub := range re.Sub {
			least = min(least, p.add(sub, false))
		}
		return least
	}
	for _, sub := range re.Sub {
		least += p.add(sub, always)
	}
	return least
}

func (p *pattern) addLiteral(re *syntax.Regexp, always bool) {
	anyCase := re.Flags&syntax.FoldCase != 0
	for _, r := range re.Rune {
		p.allow(r, r)
		for other := unicode.SimpleFold(r); anyCase && other != r; other = unicode.SimpleFold(other) {
			p.allow(other, other)
		}
	}
	if always && !anyCase && !slices.Contains(re.Rune, utf8.RuneError) { // which matches any invalid byte
		p.parts = append(p.parts, string(re.Rune))
	}
}

// allow lets a match hold the characters from lo to hi. It tells apart only those in ASCII.
func (p *pattern) allow(lo, hi rune) {
	if hi >= utf8.RuneSelf {
		lo, hi = min(lo, utf8.RuneSelf), 0xff
	}
	for b := lo; b <= hi; b++ {
		p.bytes[b] = true
	}
}
