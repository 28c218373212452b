package eval

import (
	"fmt"
	"strings"
)

// oneOf sets *dst to the choice that text names. Empty text means unset.
func oneOf[T ~string](dst *T, text []byte, choices ...T) error {
	word := strings.TrimSpace(string(text))
	if word == "" {
		*dst = ""
		return nil
	}
	for _, c := range choices {
		if strings.EqualFold(word, string(c)) {
			*dst = c
			return nil
		}
	}
	return fmt.Errorf("%q is not one of %v", word, choices)
}
