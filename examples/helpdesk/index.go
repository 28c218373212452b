package helpdesk

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strings"
	"unicode"
)

//go:embed articles.md
var articles string

// An Article is a page of the help centre.
type Article struct {
	ID, Title, Text string
}

// An index finds articles by the words that they share with a question, with
// more weight on rare words.
type index struct {
	articles []Article
	terms    [][]string
	weight   map[string]float64
}

func newIndex(markdown string) *index {
	ix := &index{weight: map[string]float64{}}
	for _, section := range strings.Split(markdown, "## ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		id, title, _ := strings.Cut(strings.TrimSpace(heading), ": ")
		ix.articles = append(ix.articles, Article{id, title, strings.TrimSpace(text)})
		ix.terms = append(ix.terms, terms(title+" "+text))
	}
	for _, list := range ix.terms {
		for _, term := range list {
			ix.weight[term]++
		}
	}
	for term, count := range ix.weight {
		ix.weight[term] = math.Log(1 + float64(len(ix.articles))/count)
	}
	return ix
}

// search returns up to two articles, best first, and the share of the question
// that the best one covers. An article that covers under half is not returned.
func (ix *index) search(question string) (found []Article, coverage float64) {
	unseen := math.Log(1 + float64(len(ix.articles)))
	covered := map[string]float64{}
	for i, a := range ix.articles {
		var matched, total float64
		for _, term := range terms(question) {
			total += cmp.Or(ix.weight[term], unseen)
			if slices.Contains(ix.terms[i], term) {
				matched += ix.weight[term]
			}
		}
		if covered[a.ID] = matched / total; covered[a.ID] >= 0.49 {
			found, coverage = append(found, a), max(coverage, covered[a.ID])
		}
	}
	slices.SortStableFunc(found, func(a, b Article) int { return cmp.Compare(covered[b.ID], covered[a.ID]) })
	return found[:min(2, len(found))], coverage
}

var stopWords = strings.Fields(`a after an and any are at be by can do does for from get happens has have how i if in
	is it long many me much my need of on or our right s so that the there to use what when where which who will with you your`)

// terms returns the distinct words of text that carry meaning, cut to rough stems.
func terms(text string) []string {
	var list []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.Contains(stopWords, word) {
			continue
		}
		for _, ending := range []string{"s", "ing", "ed", "e"} {
			if stem := strings.TrimSuffix(word, ending); len(stem) >= 3 {
				word = stem
			}
		}
		list = append(list, word)
	}
	slices.Sort(list)
	return slices.Compact(list)
}
