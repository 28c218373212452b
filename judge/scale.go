package judge

import (
	"fmt"
	"strings"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// The parts of the ways in which a criterion sets a scale.
const (
	scoring = `(?:\b(?:e?scal[ae]|skala|scor(?:e[sd]?|ing)|rat(?:ed?|ing)|grade|rank|marks?|stars|likert|punt[uúae]\pL*|bewert\pL*|note[zr]?)\b|échelle|评分|打分|評価)`
	bottom  = `(?:\b(?:[01](?:\.0)?|zero|one)|[０１])`
	top     = `(?:(?:[2-9]|10|100|three|four|five|ten)\b|[２-９])`
	gloss   = `\s*(?:\([^()]{1,40}\))?\s*` // as in 1 (poor) to 5
	span    = bottom + gloss + `(?:to|through|and|a|à|bis|到|から|[-–—~]|\.\.+)\s*` + top
	means   = `\s*(?:[=:(]|is|for|means)\s*(?:the )?`
	near    = `[^.?!\n]{0,80}?`
)

var (
	hasNumber = text.LazyRegexp(`(?i)1|` + top) // spares most criteria the longer search
	// A clause that starts so is about the answer, and its numbers are the answer's, as in "Does it rate the hotel from 1 to 5?".
	aboutAnswer = text.LazyRegexp(`(?im)(?:^|[.?!] )(?:does|is|it|the (?:answer|reply|response)) [^,.;:?!([\n]*`)

	ownScale = text.LazyRegexp(`(?im)` + strings.Join([]string{
		scoring + near + span + `\s*(?:%|\pL*)`,
		span + near + scoring,
		`\b(?:from|between|number|integer|reply|respond|answer with|return)\s+` + span + `\s*(?:$|[.,;:(?]|where\b)`,
		`[,:] ` + span + `\.?$`,
		`[([]` + span + `[)\]]`,
		`(?:` + scoring + `[^\d.?!\n]{0,80}|, )(?:out of |/)` + top,
		`\b` + top + `[- ]point (?:\pL+ )?scale`,
		`\b(?:score|rate|give|award|return)(?: it)?(?: an?| up to)? ` + top + `(?: points?)? (?:if|when|for)\b`,
		`(?:^\W*|[,;] |\band )(?:score )?` + top + `(?:\s*=|` + means + `(?:best|excellent|good|perfect)\b)`,
		`\b1` + means + `worst\b`,
		`\bone of [01], [12], \d`,
	}, "|"))
	// A range with one of these after it is a quantity, as in "Is the rate 1 to 3 percent?".
	unit = text.LazyRegexp(`(?i)\d\s*(?:%|(?:percent|business|working|day|week|month|year|hour|minute|second|sentence|word|line|paragraph|bullet|item|step)s?)$`)
)

// parseScored parses a criterion that the judge scores from 0 to 1. It may not set a
// scale of its own, on which 1 could be the worst.
func parseScored(criterion string) template {
	t := parseTemplate(criterion)
	if !hasNumber().MatchString(t.text) {
		return t
	}
	directions := aboutAnswer().ReplaceAllStringFunc(t.text, func(clause string) string {
		if strings.Contains(clause, "scale") || strings.Contains(clause, "score") {
			return clause
		}
		return "\n"
	})
	for _, scale := range ownScale().FindAllString(directions, -1) {
		if !unit().MatchString(scale) {
			t.invalid = fmt.Errorf("the prompt sets a scale of its own, in %s, and the judge always scores from 0 to 1; say only what a good answer does, "+
				"and set the bar with threshold; if those numbers are not a scale, use type rubric", wording.Quote(strings.TrimSpace(scale)))
			break
		}
	}
	return t
}
