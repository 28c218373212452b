package strict

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A mask is a character that does not occur in the file, and replaces question
// marks while it is parsed. The YAML library rejects {query: Why?}, which is valid
// YAML and common in datasets.
type mask string

// maskQuestions replaces each question mark that follows other text with a mask.
// It returns data unchanged and an empty mask if there is nothing to replace, or
// no unused character.
func maskQuestions(data []byte) ([]byte, mask) {
	questions := bytes.Count(data, []byte("?"))
	if questions == 0 {
		return data, ""
	}
	m := unusedCharacter(data)
	if m == "" {
		return data, ""
	}
	out := make([]byte, 0, len(data)+questions*len(m))
	for {
		before, after, found := bytes.Cut(data, []byte("?"))
		if out, data = append(out, before...), after; !found {
			return out, m
		} else if startsValue(out) {
			out = append(out, '?') // here it may be YAML's explicit-key indicator
		} else {
			out = append(out, m...)
		}
	}
}

// startsValue reports whether a key or a value can start right after before.
func startsValue(before []byte) bool {
	trimmed, punctuation := bytes.TrimRight(before, " \t"), "\r\n{[,"
	if len(trimmed) < len(before) {
		punctuation += "-?:"
	}
	return len(trimmed) == 0 || strings.IndexByte(punctuation, trimmed[len(trimmed)-1]) >= 0
}

// unusedCharacter returns a private-use character that does not occur in data,
// either literally or as an escape. It returns "" if there is none.
func unusedCharacter(data []byte) mask {
	used := map[rune]bool{}
	for _, lead := range []byte{0xf3, 0xf4} { // the first UTF-8 byte of characters in the private-use planes
		for rest := range bytes.SplitSeq(data, []byte{lead}) {
			r, _ := utf8.DecodeRune(append([]byte{lead}, rest[:min(3, len(rest))]...))
			used[r] = true
		}
	}
	for rest := range bytes.SplitSeq(data, []byte(`\U`)) {
		if r, err := strconv.ParseUint(string(rest[:min(8, len(rest))]), 16, 21); err == nil {
			used[rune(r)] = true
		}
	}
	for r := rune(0xf0000); r <= utf8.MaxRune; r++ {
		if !used[r] {
			return mask(r)
		}
	}
	return ""
}

// remove gives s its question marks back.
func (m mask) remove(s string) string {
	if m == "" {
		return s
	}
	return strings.ReplaceAll(s, string(m), "?")
}
