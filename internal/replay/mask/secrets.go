// Package mask keeps credentials, and what a suite redacts, out of recordings, reports and errors.
package mask

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Marker replaces masked text.
const Marker = "[redacted]"

// Secrets is a set of strings to mask. Its zero value is empty, and it is safe for
// concurrent use.
type Secrets struct {
	mu     sync.RWMutex
	values []string // longest first, so that masking a short secret cannot leave part of a longer one
}

// Clone returns a set with the same secrets.
func (s *Secrets) Clone() *Secrets {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return &Secrets{values: slices.Clone(s.values)}
}

func (s *Secrets) isEmpty() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.values) == 0
}

// MayBeIn is a quick test of whether a string in data, which is JSON, may hold a
// secret. It has false positives but no false negatives.
func (s *Secrets) MayBeIn(data []byte) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, v := range s.values {
		// JSON may escape these characters, so search only for the part before the first one.
		if i := strings.IndexAny(v, "\"\\/\b\f\n\r\t"); i >= 0 {
			v = v[:i]
		}
		if bytes.Contains(data, []byte(rareEnd(v))) && bytes.Contains(data, []byte(v)) {
			return true
		}
	}
	return len(s.values) > 0 && (bytes.Contains(data, []byte(`\u`)) || bytes.Contains(data, []byte(cutMark)))
}

// Add adds a secret, in each encoding that a server might echo. It ignores placeholder
// keys such as "x" or "ollama", as masking an ordinary word would damage text.
func (s *Secrets) Add(value string) {
	value = strings.TrimSpace(value)
	notLower := func(r rune) bool { return !unicode.IsLower(r) }
	if len(value) < 8 || len(value) < 16 && !strings.ContainsFunc(value, notLower) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range []string{value, url.QueryEscape(value), strings.ReplaceAll(value, "/", `\/`)} {
		if !slices.Contains(s.values, v) {
			s.values = append(s.values, v)
		}
	}
	slices.SortFunc(s.values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// AddPath adds a file's path, as it is and as a URL or Python's JSON would spell it.
func (s *Secrets) AddPath(path string) {
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(path, `\`, `\\`))) {
		if unit < utf8.RuneSelf {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	for _, spelling := range []string{path, ascii.String(), (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()} {
		s.Add(spelling)
	}
}

// Scrub returns str with every secret masked, even one that an excerpt has cut short.
func (s *Secrets) Scrub(str string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, v := range s.values {
		if strings.Contains(str, rareEnd(v)) {
			str = strings.ReplaceAll(str, v, Marker)
		}
	}
	if len(s.values) == 0 || !strings.Contains(str, cutMark) {
		return str
	}
	parts := strings.Split(str, cutMark)
	for _, v := range s.values {
		for i := range len(parts) - 1 {
			parts[i], parts[i+1] = maskEnds(parts[i], parts[i+1], v)
		}
	}
	return strings.Join(parts, cutMark)
}

// rareEnd returns secret without the small letters at its start. A search stops wherever it
// finds its first byte, so it gets through prose far sooner for "-proj-" than for "sk-proj-".
func rareEnd(secret string) string { return strings.TrimLeftFunc(secret, unicode.IsLower) }

// cutMark marks where an excerpt was cut, which can be in the middle of a secret.
const cutMark = "…"

// maskEnds masks a prefix of secret at the end of before, and a suffix of it at
// the start of after. Short matches are left alone, as a prefix such as sk-proj-
// also occurs in ordinary text.
func maskEnds(before, after, secret string) (string, string) {
	for n := len(secret) - 1; n >= min(16, len(secret)/2); n-- {
		if rest, ok := strings.CutSuffix(before, secret[:n]); ok {
			before = rest + Marker
		}
		if rest, ok := strings.CutPrefix(after, secret[len(secret)-n:]); ok {
			after = Marker + rest
		}
	}
	return before, after
}
