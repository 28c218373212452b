// Package wording formats texts, counts and numbers for messages, keeping them
// short and safe to print.
package wording

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip shortens s to about n bytes. A shortened result is a copy, so it does not
// keep a large text in memory.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n] + "…"
}

// Quote returns a short excerpt of s, in quotation marks.
func Quote(s string) string { return strconv.Quote(Clip(s, 200)) }

// Line makes s safe to print within one line of a log. It escapes line breaks and other
// control characters, and ##[, which CI runners treat as a command anywhere in a line.
func Line(s string) string {
	s = strings.ReplaceAll(s, "##[", `##\[`)
	if !strings.ContainsFunc(s, Unsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if Unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Unsafe reports whether r could move, hide or reorder what a terminal shows.
func Unsafe(r rune) bool {
	return unicode.IsControl(r) || r == utf8.RuneError ||
		r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Block makes s safe as several lines of a log. Each line after the first gets
// indent and a bar, so that none can pose as a test result or a CI command.
func Block(s, indent string) string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(s, "\r\n", "\n"), "\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n"+indent+"| ")
}

// Count returns n and the noun, in the plural unless n is 1, such as "2 cases".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Shell quotes s, if it needs it, as one word of a POSIX shell.
func Shell(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@+,", r)
	}
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Some lists the first few of names, and counts the rest.
func Some(names []string) string {
	const few = 5
	list := Line(Clip(strings.Join(names[:min(few, len(names))], ", "), 500))
	if len(names) > few {
		list += fmt.Sprintf(" and %d more", len(names)-few)
	}
	return list
}

// Lead makes the result of [Line] safe at the start of a line, by quoting it if it
// could pass for a log marker such as ::error, --- FAIL or === RUN.
func Lead(s string) string {
	if trimmed := strings.TrimSpace(s); trimmed != "" && strings.ContainsAny(trimmed[:1], ":-=#") {
		return strconv.Quote(s)
	}
	return s
}

// QuoteAll is like [Some], but quotes each value.
func QuoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, v := range values {
		quoted[i] = Quote(v)
	}
	return Some(quoted)
}
