package check

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/jsonval"
	"example.com/assay/internal/text"
)

// Number passes if the answer states one number, and that is within tolerance
// of want. An answer with several different numbers fails, as there is no
// telling which it means. A comma may separate thousands.
func Number(want, tolerance float64) eval.Evaluator {
	invalid := cmp.Or(notNegative("the value", math.Abs(want)), notNegative("tolerance", tolerance))
	return define("number", invalid, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		wanted := text.Number(want)
		if tolerance > 0 {
			wanted += " ± " + text.Number(tolerance)
		}
		got, problem := onlyNumber(out.Answer)
		if problem != "" {
			return eval.Failed("the answer %s, want %s; it is %s", problem, wanted, text.Quote(out.Answer)), nil
		}
		gap := new(big.Rat).Sub(got.Rat(), jsonval.Decimal(want))
		if gap.Abs(gap).Cmp(jsonval.Decimal(tolerance)) > 0 {
			return eval.Failed("the answer is %s, want %s", got, wanted), nil
		}
		return eval.Passed("the answer is %s, which is %s", got, wanted), nil
	})
}

// numeral takes a minus sign only where it cannot be a hyphen.
var numeral = regexp.MustCompile(`(\B[-−]\p{Sc}?)?((?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)?|\B\.\d+)([eE][-+]?\d+)?`)

func onlyNumber(answer string) (only jsonval.Number, problem string) {
	for {
		at := numeral.FindStringSubmatchIndex(answer)
		if at == nil {
			break
		}
		decimal := strings.ReplaceAll(answer[at[4]:at[1]], ",", "")
		if at[2] >= 0 {
			decimal = "-" + decimal
		}
		switch n := jsonval.NewNumber(decimal); {
		case n.Rat() == nil:
			return "", "has a number that is out of range"
		case only != "" && n != only:
			return "", fmt.Sprintf("has both %s and %s", only, n)
		default:
			only, answer = n, answer[at[1]:]
		}
	}
	if only == "" {
		return "", "has no number"
	}
	return only, ""
}
