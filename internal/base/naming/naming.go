// Package naming compares the names that people give to keys, cases and files, and
// suggests the one that was meant.
package naming

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"example.com/assay/internal/base/text"
)

// Fold normalises a name or a value for comparison: one letter case, one Unicode
// normal form, plain quotation marks, and single spaces.
func Fold(s string) string {
	if text.IsASCII(s) {
		s = strings.ToLower(s)
	} else {
		s = strings.Map(plain, s)
		s = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(s)))
	}
	return strings.Join(strings.Fields(s), " ")
}

// plain maps curly quotation marks and Unicode hyphens to ASCII, and drops
// invisible characters.
func plain(r rune) rune {
	switch {
	case r == '‘' || r == '’':
		return '\''
	case r == '“' || r == '”':
		return '"'
	case r == '‐' || r == '‑':
		return '-'
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

// Key returns the form in which keys are compared: lower case, and without
// underscores, hyphens or spaces.
func Key(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// Provider returns the provider in provider:model, as a [Key].
func Provider(model string) string {
	prefix, _, _ := strings.Cut(model, ":")
	return Key(prefix)
}
