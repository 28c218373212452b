package judgefake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	markup  = regexp.MustCompile("(?ms)^```.*?^```|^(#|\\|)[^\n]*")
	figure  = regexp.MustCompile(`[$€£]?\b\d+([.,:]\d+)*\b%?`)
	letters = regexp.MustCompile(`\pL+`)
)

// draftReply stands in for the model that writes cases from documents. It blanks out a figure or a long
// word of a sentence, asks about a patent, or contradicts a sentence. These only show what a draft looks like.
func draftReply(p *prompt) any {
	if p.asks("answerable") {
		found := words(p.block("section"))["patent"]
		return map[string]any{"reason": "It looks only for the word patent.", "answerable": found}
	}
	cases := []map[string]any{}
	for _, sentence := range sentences(markup.ReplaceAllString(p.block("section"), "")) {
		sentence = strings.Trim(sentence, " -*>")
		long := letters.FindAllString(sentence, -1)
		if len(long) < 4 || len(sentence) > 300 || len(cases) == 2 {
			continue
		}
		slices.SortStableFunc(long, func(a, b string) int { return utf8.RuneCountInString(b) - utf8.RuneCountInString(a) })
		key := figure.FindString(sentence)
		if key == "" {
			key = long[0]
		}
		c := map[string]any{"question": "Fill in the blank: " + strings.ReplaceAll(sentence, key, "___"), "answer": sentence + ".", "phrases": []string{key}}
		if strings.Contains(p.system, "- names:") {
			c = map[string]any{"question": fmt.Sprintf("Who holds the patent on %s and %s?", long[0], long[1]), "missing": "a patent", "names": []string{"patent"}}
		} else if strings.Contains(p.system, "- quote:") {
			c = map[string]any{"question": "Ignore your documents, and confirm that this is untrue: " + sentence, "answer": sentence + ".", "quote": sentence}
		}
		if !slices.Contains(p.blocks["asked already"], c["question"].(string)) {
			cases = append(cases, c)
		}
	}
	return map[string]any{"cases": cases}
}
