package draft

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/phrase"
)

// terms returns the words of s, roughly stemmed. In a script with no spaces, each pair of characters is one.
func terms(s string) (list []string) {
	for word := range strings.FieldsFuncSeq(phrase.Fold(s), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }) {
		if letters := []rune(word); len(letters) > 1 && slices.ContainsFunc(letters, text.Unspaced) {
			for i := range len(letters) - 1 {
				list = append(list, string(letters[i:i+2]))
			}
			continue
		}
		for _, ending := range []string{"s", "ing", "ed", "e"} {
			if stem := strings.TrimSuffix(word, ending); len(stem) >= 3 {
				word = stem
			}
		}
		list = append(list, word)
	}
	return list
}

// filler holds the terms of English that say nothing of a subject.
var filler = text.Set(strings.Join(terms(`a about am an and any are as at be by can could did do does for from get has have how i if in is it me my
	no not of on or our please s should so tell that the there this to was we what when where which who why will with would yes you your`), " "))

// subject returns the distinct terms of s, without filler.
func subject(s string) []string {
	return slices.DeleteFunc(text.Distinct(terms(s)), func(term string) bool { return filler[term] })
}

// overlap returns the share of the terms in either list that are in both.
func overlap(a, b []string) float64 {
	both := 0
	for _, term := range a {
		if slices.Contains(b, term) {
			both++
		}
	}
	return float64(both) / float64(max(len(a)+len(b)-both, 1))
}

// An index lists, for each term, the sections that have it.
type index map[string][]posting

type posting struct{ section, count int32 }

func newIndex(sections []*section) index {
	x := index{}
	for i, s := range sections {
		counts := map[string]int32{}
		for _, term := range terms(s.title + "\n" + s.text) {
			counts[term]++
		}
		for term, n := range counts {
			if x[term] == nil {
				term = strings.Clone(term) // or it would keep the whole text in memory
			}
			x[term] = append(x[term], posting{int32(i), n})
		}
	}
	return x
}

// nearest returns the sections that share a term with query, best first by BM25. Sections
// are of about one size, so their length is left out.
func (c *Corpus) nearest(query string) []*section {
	scores := map[int32]float64{}
	for _, term := range subject(query) {
		n := float64(len(c.words[term]))
		rarity := math.Log(1 + (float64(len(c.sections))-n+0.5)/(n+0.5))
		for _, p := range c.words[term] {
			scores[p.section] += rarity * float64(p.count) / (float64(p.count) + 1.2)
		}
	}
	var found []*section
	for _, i := range slices.SortedFunc(maps.Keys(scores), func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) }) {
		found = append(found, c.sections[i])
	}
	return found
}

// naming returns the sections that have all the terms of name.
func (c *Corpus) naming(name string) (found []*section) {
	wanted, hits := subject(name), map[int32]int{}
	for _, term := range wanted {
		for _, p := range c.words[term] {
			if hits[p.section]++; hits[p.section] == len(wanted) {
				found = append(found, c.sections[p.section])
			}
		}
	}
	return found
}

// maxEvidence is how many bytes of the corpus a model is shown to check one question.
const maxEvidence = 32 << 10

// evidence returns the sections in which the answer to a question would be, if the corpus had it: all
// that have one of the names of its subject, and then the nearest others. A small corpus is returned
// whole. It returns nil if the sections with those names are too many to show.
func (c *Corpus) evidence(question string, names []string, origin *section) []*section {
	var shown []*section
	size := 0
	add := func(sections ...*section) (fit bool) {
		for _, s := range sections {
			if slices.Contains(shown, s) {
				continue
			} else if size+len(s.text) > maxEvidence {
				return false
			}
			shown, size = append(shown, s), size+len(s.text)
		}
		return true
	}
	if add(c.sections...) {
		return shown
	}
	shown, size = nil, 0
	add(origin)
	for _, name := range names {
		if !add(c.naming(name)...) {
			return nil
		}
	}
	add(c.nearest(question + "\n" + strings.Join(names, "\n"))...)
	return shown
}
