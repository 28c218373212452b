package strict

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendQuote appends s as a JSON string, with any invalid UTF-8 replaced. It gives what
// [jsontext.AppendQuote] gives, several times as fast on long text, which every request is.
func AppendQuote(b []byte, s string) []byte {
	if !utf8.ValidString(s) {
		b, _ = jsontext.AppendQuote(b, s)
		return b
	}
	b = append(b, '"')
	for {
		n := plainPrefix(s)
		if b = append(b, s[:n]...); n == len(s) {
			return append(b, '"')
		}
		b, s = append(b, escapes[s[n]]...), s[n+1:]
	}
}

// escapes holds the spelling of each byte that cannot stand for itself.
var escapes = func() (table [256]string) {
	for c := range byte(utf8.RuneSelf) {
		if quoted, _ := jsontext.AppendQuote(nil, []byte{c}); len(quoted) > len(`"c"`) {
			table[c] = string(quoted[1 : len(quoted)-1])
		}
	}
	return table
}()

// plainPrefix returns how many bytes at the start of s need no escape.
func plainPrefix(s string) (n int) {
	// Subtracting from eight bytes at once sets the top bit of any that was too small.
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; len(s)-n >= 8; n += 8 {
		w := binary.LittleEndian.Uint64([]byte(s[n : n+8]))
		control, quote, backslash := w-ones*' ', (w^ones*'"')-ones, (w^ones*'\\')-ones
		if (control|quote|backslash)&^w&tops != 0 {
			break
		}
	}
	for n < len(s) && escapes[s[n]] == "" {
		n++
	}
	return n
}
