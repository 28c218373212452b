// Package text reads, compares and shows text that people and models wrote.
package text

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile returns a file's text as UTF-8, honouring a byte-order mark.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// LF rewrites Windows line endings, so that a checkout's settings change no request.
func LF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// Blank reports whether s shows nothing.
func Blank(s string) bool { return strings.TrimFunc(s, invisible) == "" }
