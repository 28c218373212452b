package dataset

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/table"
)

// If several forbidden phrases are mistakenly read as one, it never matches and
// the check always passes. So a value written without list brackets is rejected if
// it looks like several phrases.

// The fields that list what an output must not have.
var (
	mustNotMention = strict.FieldsOf(reflect.TypeFor[eval.Rubric]()).Find("mustNotMention")
	forbiddenTools = strict.FieldsOf(reflect.TypeFor[toolOptions]()).Find("forbidden")
)

const useAnArray = `write a JSON array, as in ["a", "b"], whose items are taken as typed`

// checkBare is the decoder's [strict.Decoder.CheckBare].
func checkBare(f *strict.Field, n *strict.Node) error {
	if f != mustNotMention && f != forbiddenTools {
		return nil
	}
	return checkOnePhrase(n)
}

func checkOnePhrase(n *strict.Node) error {
	cause := whyNotOnePhrase(n)
	if cause == "" {
		return nil
	}
	remedy := `write a list, as in ["a", "b"], whose items are taken as typed`
	if n.Column > 0 {
		remedy = "put one plain phrase on each line of the cell, or " + useAnArray
	}
	return fmt.Errorf("%s %s, and would be read as one phrase that never matches; %s", wording.Quote(n.Value), cause, remedy)
}

var (
	// quotedItems matches "a", and 'a', 'b' with or without brackets, but not the JSON in "a": "b".
	quotedItems = text.LazyRegexp(`^[\[({]?\s*["'“„‘«「` + "`" + `](?:[^"]|"[^:])*["'”“’»」` + "`" + `]\s*,?\s*[\])}]?$`)
	bracketed   = text.LazyRegexp(`^\[[^\]]*,[^\]]*\]$`)
	separators  = []struct{ name, marks string }{
		{"line breaks", "\n\r\v\u0085\u2028\u2029"}, {"a bar", "|｜¦"}, {"a semicolon", ";；؛"}, {"a tab", "\t"}, {"bullets", "•"},
	}
)

func whyNotOnePhrase(n *strict.Node) string {
	s := text.Trim(n.Value)
	// A separator counts only with text on both sides, so <|end|> and "return;" are
	// single phrases.
	inner := strings.TrimFunc(s, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.So, unicode.Sc) })
	for _, separator := range separators {
		if slices.ContainsFunc([]rune(separator.marks), func(mark rune) bool { return strings.ContainsRune(inner, mark) }) {
			return "has phrases joined by " + separator.name
		}
	}
	switch {
	case n.Folded:
		return "has several lines, which YAML joins"
	case quotedItems().MatchString(s):
		return "is in quotation marks"
	case bracketed().MatchString(s):
		return "is text that looks like a list"
	case bullet().MatchString(s):
		return "starts with a bullet"
	case n.Column > 0 && table.IsFormulaError(s):
		return "is the error of a formula"
	}
	return ""
}

var tightBullet = text.LazyRegexp(`^([-*+–—]|\d{1,3}[.)])\pL`)

// checkLines rejects a cell of forbidden phrases in which every line starts with a
// bullet or ends with a separator. Those would become part of the phrases, and no
// single line shows the mistake.
func checkLines(c column, lines []strict.Node) error {
	if c.key != mustNotMention.Key || len(lines) < 2 {
		return nil
	}
	bulleted, separated := true, true
	for i, line := range lines {
		bulleted = bulleted && tightBullet().MatchString(line.Value)
		separated = separated && (i == len(lines)-1 || strings.ContainsAny(line.Value[len(line.Value)-1:], ",;|"))
	}
	if !bulleted && !separated {
		return nil
	}
	return fmt.Errorf("each line has a bullet or a separator, as %s does, which would keep its phrase from matching; remove them, or %s", wording.Quote(lines[0].Value), useAnArray)
}

// negatable options have more to check when their evaluator has not: true.
type negatable interface {
	checkNegated(d *strict.Decoder, n *strict.Node)
}

// checkNegated treats the values as forbidden phrases.
func (textsOptions) checkNegated(d *strict.Decoder, n *strict.Node) {
	for _, key := range []string{"values", "value"} {
		if values := n.Get(key); values != nil {
			if err := checkOnePhrase(d.Expand(values)); err != nil {
				d.Errorf(values, "%s: %w", key, err)
			}
		}
	}
}
