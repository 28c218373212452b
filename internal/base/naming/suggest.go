package naming

import (
	"fmt"
	"strings"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// Suggest returns advice for an error about an unknown word: the choice that was
// probably meant, or else the list of choices.
func Suggest(word string, choices []string) string {
	choices = text.Distinct(choices)
	if best := Nearest(word, choices); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	if len(choices) == 0 {
		return "remove it"
	}
	return "use one of: " + strings.Join(choices, ", ")
}

// Nearest returns the choice of which word is a likely misspelling, or "".
func Nearest(word string, choices []string) string {
	key := Key(wording.Clip(word, 100))
	best, limit := "", min(3, len(key)/3+1)
	for _, c := range choices {
		if d, near := Distance(key, Key(c), limit); near {
			best, limit = c, d-1
		}
	}
	return best
}
