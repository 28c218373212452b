package phrase

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"example.com/assay/internal/base/text"
)

// A Pattern is a regular expression whose \b knows the letters of every script.
type Pattern struct {
	exact *matcher
	loose *matcher // nil if the pattern has no letter or digit, and so looks for typography itself
}

// Compile reads a pattern in the syntax of package regexp.
func Compile(pattern string, ignoreCase bool) (*Pattern, error) {
	flags := syntax.Perl
	if ignoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(pattern, flags)
	if err != nil {
		return nil, err
	}
	p := new(Pattern)
	if p.exact, err = newMatcher(tree); err == nil && strings.ContainsFunc(pattern, isAlphanumeric) {
		p.loose, err = newMatcher(loosen(tree))
	}
	return p, err
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Find returns the first match in s, as s is written.
func (p *Pattern) Find(s string) (match string, ok bool) { return p.exact.find(s) }

// FindLoosely is like [Pattern.Find], but also matches after removing escapes,
// Markdown and special characters from s.
func (p *Pattern) FindLoosely(s string) (match string, ok bool) {
	if match, ok = p.exact.find(s); ok {
		return match, true
	}
	t := Read(s, false)
	if t.decoded != s {
		match, ok = p.exact.find(t.decoded)
	}
	if ok || p.loose == nil {
		return match, ok
	}
	if match, ok = p.loose.find(t.typed); !ok && t.plain != t.typed {
		match, ok = p.loose.find(t.plain)
	}
	return match, ok
}

// loosen adapts re to text that has been through plainCharacters, and extends \w
// to non-ASCII letters.
func loosen(re *syntax.Regexp) *syntax.Regexp {
	loose := *re
	loose.Sub = nil
	for _, sub := range re.Sub {
		loose.Sub = append(loose.Sub, loosen(sub))
	}
	switch {
	case re.Op == syntax.OpLiteral && !isTypography(string(re.Rune)):
		loose = syntax.Regexp{Op: syntax.OpConcat}
		for _, r := range plainCharacters(string(re.Rune)) {
			loose.Sub = append(loose.Sub, literal(r, re.Flags))
		}
	case re.Op == syntax.OpCharClass && isWordClass(re.Rune):
		// The letters of the alphabets that put spaces between words, from Latin to Arabic.
		loose.Rune = append(slices.Clone(re.Rune[:8]), 0xc0, 0xd6, 0xd8, 0xf6, 0xf8, 0x6ff, 0x1e00, 0x1fff)
	}
	return &loose
}

func isWordClass(ranges []rune) bool { return strings.HasPrefix(string(ranges), "09AZ__az") }

func literal(r rune, flags syntax.Flags) *syntax.Regexp {
	if flags&syntax.FoldCase != 0 && strings.ContainsRune("Iiİı", r) {
		return &syntax.Regexp{Op: syntax.OpCharClass, Rune: []rune("IIiiİı")}
	}
	return &syntax.Regexp{Op: syntax.OpLiteral, Flags: flags, Rune: []rune{r}}
}

type matcher struct {
	re *regexp.Regexp
	// prog is set if the pattern has \b or \B, which package regexp supports only for ASCII.
	prog *syntax.Prog
}

func newMatcher(tree *syntax.Regexp) (m *matcher, err error) {
	m = new(matcher)
	if m.re, err = regexp.Compile(tree.String()); err == nil && hasWordBoundary(tree) {
		m.prog, err = syntax.Compile(tree.Simplify())
	}
	return m, err
}

func hasWordBoundary(re *syntax.Regexp) bool {
	return re.Op == syntax.OpWordBoundary || re.Op == syntax.OpNoWordBoundary || slices.ContainsFunc(re.Sub, hasWordBoundary)
}

func (m *matcher) find(s string) (string, bool) {
	var at []int
	if m.prog == nil || text.IsASCII(s) {
		at = m.re.FindStringIndex(s)
	} else {
		at = run(m.prog, s)
	}
	if at == nil {
		return "", false
	}
	return s[at[0]:at[1]], true
}
