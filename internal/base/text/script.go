package text

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// IsASCII reports whether s has only ASCII characters.
func IsASCII(s string) bool {
	for ; len(s) >= 8; s = s[8:] { // eight bytes at a time, as answers can be long
		if binary.LittleEndian.Uint64([]byte(s[:8]))&0x8080808080808080 != 0 {
			return false
		}
	}
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Unspaced reports whether r is of a script that puts no space between words.
func Unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
