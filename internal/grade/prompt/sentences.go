package prompt

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// maxSentences keeps the judge's reply to a long answer short.
const maxSentences = 40

// Sentences splits s into sentences, each on one line. Together they hold all of s but
// its spacing. If there are very many, each item holds several.
func Sentences(s string) (list []string) {
	var pending []string // a list's number, or other marks with no word, waits for the next sentence
	for each := sentences.FromString(s); each.Next(); {
		if pending = append(pending, strings.Fields(each.Value())...); strings.ContainsFunc(each.Value(), unicode.IsLetter) {
			list, pending = append(list, strings.Join(pending, " ")), nil
		}
	}
	if len(pending) > 0 {
		list = append(list, strings.Join(pending, " "))
	}
	if len(list) <= maxSentences {
		return list
	}
	var groups []string
	for group := range slices.Chunk(list, (len(list)+maxSentences-1)/maxSentences) {
		groups = append(groups, strings.Join(group, " "))
	}
	return groups
}
