package check

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
)

// Latency passes if the output took at most maxMS milliseconds. An output with
// no latency is invalid.
func Latency(maxMS float64) eval.Evaluator {
	return define("latency", notNegative("max_ms", maxMS), func(s subject) (eval.Score, error) {
		if s.out.LatencyMS == nil {
			return eval.Score{}, errors.New("the output has no latency_ms, and absent is not zero")
		}
		return s.atMost(*s.out.LatencyMS, maxMS, "it took %s ms, against a limit of %s ms"), nil
	})
}

// Cost passes if the output cost at most maxUSD. An output with no cost is invalid.
func Cost(maxUSD float64) eval.Evaluator {
	return define("cost", notNegative("max_usd", maxUSD), func(s subject) (eval.Score, error) {
		if s.out.CostUSD == nil {
			return eval.Score{}, errors.New("the output has no cost_usd, and absent is not zero")
		}
		return s.atMost(*s.out.CostUSD, maxUSD, "it cost $%s, against a limit of $%s"), nil
	})
}

func (s subject) atMost(got, limit float64, format string) eval.Score {
	evalkit.DependsOn(s.ctx) // the verdict depends on no text, so masking cannot change it
	if got <= limit {
		return eval.Passed(format, wording.Number(got), wording.Number(limit))
	}
	return eval.Failed(format, wording.Number(got), wording.Number(limit))
}

func notNegative(name string, v float64) error {
	if v >= 0 && !math.IsInf(v, 0) {
		return nil
	}
	return fmt.Errorf("%s is %v; want a number from 0 up", name, v)
}

// A Unit is what [Length] counts.
type Unit string

// The units.
const (
	Characters Unit = "characters"
	Words      Unit = "words"
	Lines      Unit = "lines"
)

// Length passes if the answer, without surrounding white space, has between least
// and most units, inclusive. Pass math.MaxInt for no upper limit. Words follow
// Unicode word segmentation, so each Chinese character is one.
func Length(unit Unit, least, most int) eval.Evaluator {
	var invalid error
	switch {
	case unit != Characters && unit != Words && unit != Lines:
		invalid = fmt.Errorf("unknown unit %q; use characters, words or lines", unit)
	case least < 0 || most < least:
		invalid = fmt.Errorf("no length is from %d to %d", least, most)
	case least == 0 && most == math.MaxInt:
		invalid = errors.New("every length would pass; give a min or a max")
	}
	return define("length", invalid, ofAnswer(func(_ subject, answer string) (eval.Score, error) {
		switch n := unit.count(trim(answer)); {
		case n < least:
			return eval.Failed("the answer has %d %s, want at least %d", n, unit, least), nil
		case n > most:
			return eval.Failed("the answer has %d %s, want at most %d", n, unit, most), nil
		default:
			return eval.Passed("the answer has %d %s", n, unit), nil
		}
	}), least, most)
}

func (u Unit) count(s string) (n int) {
	switch u {
	case Words:
		for segments := words.FromString(s); segments.Next(); {
			if strings.ContainsFunc(segments.Value(), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
				n++
			}
		}
	case Lines:
		for range strings.Lines(s) {
			n++
		}
	default:
		n = utf8.RuneCountInString(s)
	}
	return n
}
