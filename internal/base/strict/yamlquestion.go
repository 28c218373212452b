package strict

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A mask is a character that a file does not use. The library refuses {query: Why?},
// which is valid YAML and what datasets are full of, so a question mark that follows
// other text passes through it as the mask.
type mask string

// maskQuestions returns data with its question marks masked, or as it is with no mask.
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
			out = append(out, '?') // here it can be YAML's own
		} else {
			out = append(out, m...)
		}
	}
}

// startsValue reports whether what follows this text can be the start of a key or value.
func startsValue(before []byte) bool {
	trimmed, punctuation := bytes.TrimRight(before, " \t"), "\r\n{[,"
	if len(trimmed) < len(before) {
		punctuation += "-?:"
	}
	return len(trimmed) == 0 || strings.IndexByte(punctuation, trimmed[len(trimmed)-1]) >= 0
}

// unusedCharacter picks one from Unicode's planes for private use that data holds
// neither as it is nor as an escape.
func unusedCharacter(data []byte) mask {
	used := map[rune]bool{}
	for _, lead := range []byte{0xf3, 0xf4} { // what these planes start with in UTF-8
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
