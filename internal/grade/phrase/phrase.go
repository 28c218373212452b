package phrase

import (
	"strings"
)

// A Text is something that an app said, ready to be searched.
type Text struct {
	raw     string
	decoded string // raw, with JSON and HTML escapes decoded
	typed   string // decoded, in plain characters and single spaces
	plain   string // typed, without Markdown
}

// Read prepares s for searching. The phrases must be made with the same ignoreCase.
func Read(s string, ignoreCase bool) Text {
	t := Text{raw: s, decoded: unescape(s)}
	if t.typed = squeeze(plainCharacters(t.decoded)); ignoreCase {
		t.typed = lower(t.typed)
	}
	if t.plain = unmark(t.typed); len(t.plain) != len(t.typed) {
		t.plain = squeeze(t.plain)
	}
	t.plain = closeUp(t.plain)
	return t
}

// A Phrase is text to look for. One that is nothing but typography, such as an
// em dash, matches only itself.
type Phrase struct {
	raw, typed, plain string
	unmarked          string // the phrase without its own Markdown, if it has any
	literal           bool
	ignoreCase        bool
}

// New returns the phrase s.
func New(s string, ignoreCase bool) Phrase {
	p := Phrase{raw: s, literal: isTypography(s), ignoreCase: ignoreCase}
	if p.typed = squeeze(plainCharacters(s)); ignoreCase {
		p.raw, p.typed = strings.TrimSpace(s), strings.TrimSpace(lower(oneLine(p.typed)))
	}
	if p.plain = closeUp(p.typed); hasPairedMarks(p.typed) {
		p.unmarked = closeUp(unmark(p.typed))
	}
	return p
}

// A Place reports whether a match is acceptable, given the text before and after it.
type Place func(before, match, after string) bool

// Anywhere accepts every match.
func Anywhere(_, _, _ string) bool { return true }

// AtStart accepts a match that has only white space before it.
func AtStart(before, _, _ string) bool { return strings.TrimSpace(before) == "" }

// Alone accepts a match that has only white space around it.
func Alone(before, _, after string) bool { return strings.TrimSpace(before+after) == "" }

// In reports whether p is in t, at a place that ok accepts.
func (p Phrase) In(t Text, ok Place) bool {
	if p.literal {
		return AsTyped(t.decoded, p.raw, ok) || AsTyped(t.raw, p.raw, ok)
	}
	// The most normalised form that contains the phrase decides. Otherwise Markdown
	// could hide the neighbouring text from ok.
	if found, accepted := searchLines(t.plain, p.plain, ok); found {
		return accepted
	}
	if t.typed != t.plain || p.typed != p.plain {
		if found, accepted := searchLines(t.typed, p.typed, ok); found {
			return accepted
		}
	}
	if strings.TrimSpace(p.unmarked) != "" {
		// Only as whole words, or `rm` would be in "form".
		if _, accepted := searchLines(t.plain, p.unmarked, wholeWords(ok)); accepted {
			return true
		}
	}
	if t.raw == t.decoded || !strings.ContainsAny(p.raw, `\&`) {
		return false
	}
	escaped := squeeze(plainCharacters(t.raw))
	if p.ignoreCase {
		escaped = lower(escaped)
	}
	_, accepted := searchLines(escaped, p.typed, ok)
	return accepted
}

// AsTyped reports whether s contains exactly value, at a place that ok accepts.
func AsTyped(s, value string, ok Place) bool {
	_, accepted := search(s, s, value, ok)
	return accepted
}

// searchLines lets a space in value match a line break, unless value has line
// breaks of its own.
func searchLines(s, value string, ok Place) (found, accepted bool) {
	if strings.Contains(value, "\n") {
		return search(s, s, value, ok)
	}
	return search(s, oneLine(s), value, ok)
}

// search looks for value in haystack, but passes ok the text at the same offsets
// in s. The two must have the same length.
func search(s, haystack, value string, ok Place) (found, accepted bool) {
	for from := 0; from <= len(haystack); {
		i := strings.Index(haystack[from:], value)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(value)
		if found = true; ok(s[:start], s[start:end], s[end:]) {
			return true, true
		}
		from = start + 1
	}
	return found, false
}

func wholeWords(ok Place) Place {
	return func(before, match, after string) bool {
		splitsWord := inWord(lastRune(before)) && inWord(firstRune(match)) || inWord(lastRune(match)) && inWord(firstRune(after))
		return !splitsWord && ok(before, match, after)
	}
}
