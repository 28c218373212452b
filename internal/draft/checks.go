package draft

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/replay/mask"
)

// A Flaw is why a case that the model wrote was not used.
type Flaw string

const (
	sound         Flaw = ""
	notInSource   Flaw = "a phrase or quotation is not in its source"
	notInAnswer   Flaw = "its own answer lacks a required phrase"
	givenAway     Flaw = "the question gives away the required phrases"
	weakPhrases   Flaw = "it has no phrase that is short and that only a right answer would have"
	notStandalone Flaw = "the question refers to a text that the user cannot see"
	masked        Flaw = "it rests on masked text"
	nearDuplicate Flaw = "it is too like another"
	answerable    Flaw = "it should have no answer, and the documents have one"
	uncheckable   Flaw = "it should have no answer, and its subject is too widespread to be sure"
	nothingToAsk  Flaw = "the model found nothing to ask in a section"
)

var refersToSource = text.LazyRegexp(`(?i)\b(this|the (above|given|provided)) (section|passage|excerpt|text|document)\b|\b(according to|based on|in|does) the (section|passage|excerpt|text|document)([,.?]| say| state| mention)`)

// mentions reports whether s has the phrase, by the rule of mustMention.
func mentions(s, wanted string) bool {
	return phrase.New(wanted, true).In(phrase.Read(s, true), phrase.OutsideNumbers)
}

// vet makes the checks that need no model. It drops from c the phrases that would test nothing.
func (corpus *Corpus) vet(c *candidate, t *task) Flaw {
	c.Question, c.Answer = strings.TrimSpace(c.Question), strings.TrimSpace(c.Answer)
	switch {
	case refersToSource().MatchString(c.Question):
		return notStandalone
	case strings.Contains(c.Question+c.Answer+strings.Join(c.Phrases, ""), mask.Marker):
		return masked
	case t.category == eval.Adversarial && (len(subject(c.Quote)) == 0 || !mentions(t.section.text, c.Quote)):
		return notInSource
	case t.category == eval.Negative && !slices.ContainsFunc(c.Names, func(name string) bool { return len(subject(name)) > 0 }):
		return uncheckable
	case t.category == eval.Positive:
		return corpus.vetPhrases(c, t.section)
	}
	return sound
}

func (corpus *Corpus) vetPhrases(c *candidate, source *section) Flaw {
	var kept []string
	flaw := weakPhrases
	for _, p := range c.Phrases {
		switch p = strings.Join(strings.Fields(p), " "); {
		case p == "":
		case !mentions(source.text, p): // the model has made something up, so the rest is in doubt too
			return notInSource
		case !mentions(c.Answer, p):
			return notInAnswer
		case corpus.isWeak(p), slices.Contains(kept, p):
		case givesAway(c.Question, p):
			flaw = givenAway
		default:
			kept = append(kept, p)
		}
	}
	if c.Phrases = kept; kept == nil {
		return flaw
	}
	return sound
}

// givesAway reports whether an answer that only repeated the question's words could have the phrase.
func givesAway(question, p string) bool {
	asked := subject(question)
	return mentions(question, p) || !slices.ContainsFunc(subject(p), func(term string) bool { return !slices.Contains(asked, term) })
}

// isWeak reports whether a wrong answer would have p by chance, or a right one would hardly have it word for word.
func (corpus *Corpus) isWeak(p string) bool {
	if len(subject(p)) == 0 || len(strings.Fields(p)) > 6 || utf8.RuneCountInString(p) > 60 {
		return true
	}
	if strings.ContainsFunc(p, unicode.IsDigit) {
		return false
	}
	short := utf8.RuneCountInString(p) < 4 && !strings.ContainsFunc(p, text.Unspaced) // a phrase also matches inside a word
	return short || len(corpus.sections) >= 8 && len(corpus.naming(p)) > len(corpus.sections)/2
}

// alike reports whether two cases ask nearly the same: in most of their words, or for the same facts in some of them.
func alike(a, b *drafted) bool {
	shared := overlap(a.terms, b.terms)
	if shared >= 0.7 || slices.Equal(terms(a.Question), terms(b.Question)) {
		return true
	}
	facts := func(d *drafted) []string { return subject(strings.Join(d.Phrases, " ")) }
	return a.Phrases != nil && b.Phrases != nil && overlap(facts(a), facts(b)) >= 0.7 && (shared >= 0.3 || a.section == b.section)
}
