package check

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/phrase"
)

// Number passes if the answer states one number, and that is within tolerance
// of want. A comma may separate thousands, and "3 million" and "5k" are read in
// full. An answer fails if it has several different numbers, or one that can be
// read in two ways, such as $35.000 or 5M.
func Number(want, tolerance float64) eval.Evaluator {
	invalid := cmp.Or(notNegative("the value", math.Abs(want)), notNegative("tolerance", tolerance))
	return define("number", invalid, func(s subject) (eval.Score, error) {
		wanted, answer := wording.Number(want), s.answer()
		if tolerance > 0 {
			wanted += " ± " + wording.Number(tolerance)
		}
		got, problem := onlyNumber(phrase.ForNumbers(answer))
		if problem != "" {
			return s.absent(eval.Failed("the answer %s, want %s; it is %s", problem, wanted, wording.Quote(answer)))
		}
		gap := new(big.Rat).Sub(got.Rat(), jsonval.Decimal(want))
		if gap.Abs(gap).Cmp(jsonval.Decimal(tolerance)) > 0 {
			return eval.Failed("the answer is %s, want %s", got, wanted), nil
		}
		return eval.Passed("the answer is %s, which is %s", got, wanted), nil
	})
}

const currencies = `(?:USD|EUR|GBP|CHF|DKK|NOK|SEK|PLN|TRY|BRL|ARS|CLP|COP|MXN|IDR|VND|INR|JPY|CNY)`

var (
	numeral = text.LazyRegexp(`(?:(?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)?|\B\.\d+)([eE][-+]?\d+)?`)
	// minus matches a minus sign at the end of a text, but not a dash that could be a hyphen.
	minus       = text.LazyRegexp(`(?:(?:^|[^\p{Latin}\p{Cyrillic}\p{Greek}\d_)\]%-])-|\b(?i:minus|negative) )(?:[A-Z]{0,3}\p{Sc} ?)?$`)
	moneyBefore = text.LazyRegexp(`(?:\p{Sc}|\b` + currencies + `) ?$`)
	moneyAfter  = text.LazyRegexp(`^ ?(?:\p{Sc}|` + currencies + `\b|(?i:euro|dollar|peso))`)
	magnitude   = text.LazyRegexp(`^(?:[ -]?((?i:hundred|thousand|million|billion|trillion|bn))|(k))\b`)
	powers      = map[string]int{"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}
	// doubtful matches a suffix that may be a multiplier, which makes the number
	// before it ambiguous.
	doubtful = text.LazyRegexp(`^\+? ?(?:(?:[KMBT]|k|MM|(?i:dozen|grand|lakhs?|crores?|mil|mille|mila|mio|mln|mld|mrd|mn|tn|tausend|hundred|thousands?|` +
		`(?:[mb]il+|tril+)(?:i[oóõ]|iard|[oó]n|h[aãoõ])\pL*|and a (?:half|quarter)))(?:$|[^\pL\pN-])|[\p{No}百千万萬亿億兆천만억])`)
	moneySuffix = text.LazyRegexp(`^ ?[mbt]\b`)
)

func onlyNumber(answer string) (only jsonval.Number, problem string) {
	const window = 32 // enough context on each side for every pattern
	for _, at := range numeral().FindAllStringIndex(answer, -1) {
		n, problem := readNumber(answer[max(0, at[0]-window):at[0]], answer[at[0]:at[1]], answer[at[1]:min(len(answer), at[1]+window)])
		switch {
		case problem != "":
			return "", problem
		case only != "" && n != only:
			return "", fmt.Sprintf("has both %s and %s", only, n)
		}
		only = n
	}
	if only == "" {
		return "", "has no number"
	}
	return only, ""
}

// readNumber returns the value of digits, given the text on either side.
func readNumber(before, digits, after string) (_ jsonval.Number, problem string) {
	decimal := strings.ReplaceAll(digits, ",", "")
	if minus().MatchString(before) {
		decimal = "-" + decimal
	}
	power := 0
	for m := magnitude().FindStringSubmatch(after); m != nil; m = magnitude().FindStringSubmatch(after) {
		power, after = power+powers[strings.ToLower(m[1]+m[2])], after[len(m[0]):]
	}
	if power > 0 {
		decimal += "e" + strconv.Itoa(power)
	}
	n, money := jsonval.NewNumber(decimal), moneyBefore().MatchString(before) || moneyAfter().MatchString(after)
	suffix := doubtful().FindString(after)
	if money {
		suffix = cmp.Or(suffix, moneySuffix().FindString(after))
	}
	switch {
	case n.Rat() == nil:
		return "", "has a number that is out of range"
	case suffix != "":
		return "", fmt.Sprintf("has %s, whose value is in doubt", wording.Quote(strings.TrimRight(digits+suffix, " .,;")))
	case power == 0 && text.Grouped(digits, ".") && (money || strings.HasSuffix(digits, "0")):
		return "", fmt.Sprintf("has %s, which could be thousands or a decimal", digits)
	}
	return n, ""
}
