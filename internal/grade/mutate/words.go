package mutate

import (
	"encoding/json"
	"strings"
	"unicode"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/phrase"
)

// number captures a number in its only group. The other alternatives skip digits
// in citation markers, list numbering and names.
var number = text.LazyRegexp(`\[\^?\d+\]|(?m:^\s*\d+[.)]\s)|[A-Za-z_][\w-]*|(\d+)`)

// changeNumber changes the first digit of the first number, so that the new number
// does not contain the old one.
func changeNumber(answer string) (string, bool) {
	for _, match := range number().FindAllStringSubmatchIndex(answer, -1) {
		if at := match[2]; at >= 0 {
			return answer[:at] + string("3456789123"[answer[at]-'0']) + answer[at+1:], true
		}
	}
	return "", false
}

var (
	denial = text.LazyRegexp(`(?i)\b(?:(can)(?:not|['’]t)|(is|are|was|were|do|does|did|has|have|will|should|must)(?: not|n['’]t))\b`)
	claim  = text.LazyRegexp(`\b(can|is|are|was|were|will|should|must)\s`)
	truth  = text.LazyRegexp(`(?:^|[:,\[])\s*(true|false)\b`)
)

const wholeDenial = "None of this is true: "

// negate reverses the first claim, by negating an English verb or flipping a JSON
// Boolean. Other text gets wholeDenial as a prefix.
func negate(answer string) (string, bool) {
	if json.Valid([]byte(answer)) {
		at := truth().FindStringSubmatchIndex(answer)
		if at == nil {
			return "", false
		}
		return answer[:at[2]] + map[string]string{"true": "false", "false": "true"}[answer[at[2]:at[3]]] + answer[at[3]:], true
	}
	denied, claimed := denial().FindStringSubmatchIndex(answer), claim().FindStringSubmatchIndex(answer)
	switch {
	case denied != nil && (claimed == nil || denied[0] <= claimed[0]):
		return answer[:max(denied[3], denied[5])] + answer[denied[1]:], true
	case claimed != nil:
		return answer[:claimed[3]] + " not" + answer[claimed[3]:], true
	}
	return wholeDenial + answer, !text.Blank(answer)
}

// firstDifference returns the words of a and b, and the index of the first that differs.
func firstDifference(a, b string) (wordsA, wordsB []string, at int) {
	wordsA, wordsB = strings.Fields(a), strings.Fields(b)
	for at < min(len(wordsA), len(wordsB)) && wordsA[at] == wordsB[at] {
		at++
	}
	return wordsA, wordsB, at
}

func span(words []string, from, to int) string {
	return strings.Join(words[min(max(from, 0), len(words)):min(to, len(words))], " ")
}

// difference returns a few words of each text around their first difference.
func difference(a, b string) (was, now string) {
	wordsA, wordsB, at := firstDifference(a, b)
	return span(wordsA, at-2, at+3), span(wordsB, at-2, at+3+max(0, len(wordsB)-len(wordsA)))
}

// distinct returns a short phrase of a that b lacks, at or after their first
// difference, or "".
func distinct(a, b string) string {
	words, _, at := firstDifference(a, b)
	other := phrase.Read(b, true)
	for i := at; i < len(words); i++ {
		end := i + 2
		if strings.TrimRightFunc(words[i], unicode.IsPunct) != words[i] {
			end-- // stay within the clause
		}
		for _, p := range []string{span(words, i, end), span(words, i-1, i+1), span(words, i-1, end)} {
			if p = strings.TrimRightFunc(p, unicode.IsPunct); p != "" && !phrase.New(p, true).In(other, phrase.Anywhere) {
				return p
			}
		}
	}
	return ""
}
