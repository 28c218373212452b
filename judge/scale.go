package judge

import (
	"fmt"
	"strings"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// The parts of the ways in which a criterion sets a scale.
const (
	scoring = `(?:\b(?:e?scal[ae]|skala|scor(?:e|es|ing)|rat(?:e|ing)|grade|rank|likert|punt[uúae]\pL*|bewert\pL*|note[zr]?)\b|échelle|评分|打分|評価)`
	top     = `(?:[2-9]|10|100)\b`
	gloss   = `\s*(?:\([^()]{1,40}\))?\s*` // as in 1 (poor) to 5
	span    = `\b[01]` + gloss + `(?:to|through|and|a|à|bis|到|から|[-–—~]|\.\.+)\s*` + top
	near    = `[^.?!\n]{0,80}?`
)

var (
	ownScale = text.LazyRegexp(`(?im)` + strings.Join([]string{
		scoring + near + span + `\s*(?:%|\pL*)`,
		span + near + scoring,
		`\b(?:from|between|number|integer|reply|respond|answer with|return)\s+` + span + `\s*(?:$|[.,;:(]|where\b)`,
		`[,:] ` + span + `\.?$`,
		`\(` + span + `\)`,
		`(?:^|[.:] )(?:score|rate|grade|mark)\b` + near + `out of ` + top,
		`\b` + top + `[- ]point (?:\pL+ )?scale`,
		`\b(?:score|rate|give|award|return)(?: it)?(?: an?)? ` + top + `(?: points?)? (?:if|when|for)\b`,
		`^\W*(?:score )?` + top + `\s*=`,
	}, "|"))
	// A range with one of these after it is a quantity, as in "Is the rate 1 to 3 percent?".
	unit = text.LazyRegexp(`(?i)\d\s*(?:%|(?:percent|business|working|day|week|month|year|hour|minute|second|sentence|word|line|paragraph|bullet|item|step)s?)$`)
)

// parseScored parses a criterion that the judge scores from 0 to 1. It may not set a
// scale of its own, on which 1 could be the worst.
func parseScored(criterion string) template {
	t := parseTemplate(criterion)
	if !strings.ContainsAny(t.text, "123456789") {
		return t
	}
	for _, scale := range ownScale().FindAllString(t.text, -1) {
		if !unit().MatchString(scale) {
			t.invalid = fmt.Errorf("the prompt sets a scale of its own, in %s, and the judge always scores from 0 to 1; say only what a good answer does, "+
				"and set the bar with threshold; if those numbers are not a scale, use type rubric", wording.Quote(strings.TrimSpace(scale)))
			break
		}
	}
	return t
}
