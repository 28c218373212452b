package check

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/phrase"
)

// Equals passes if the answer equals want, ignoring surrounding white space and
// the style of line endings. An empty want means the case's Expected.
func Equals(want string, options ...TextOption) eval.Evaluator {
	plain := plainFunc(options)
	return against("equals", want, nil, func(s subject, want, answer string) (eval.Score, error) {
		if Exact.in(options) {
			answer = s.out.Answer
		}
		ignoreCase := ignoresCase(options)
		if negated(s.ctx) && !Exact.in(options) && phrase.New(trim(want), ignoreCase).In(phrase.Read(answer, ignoreCase), phrase.Alone) {
			answer = want // under Not, a copy that differs only in typography still counts as equal
		}
		want, answer = plain(want), plain(answer)
		switch {
		case want == answer:
			return eval.Passed("the answer equals %s", wording.Quote(want)), nil
		case strings.Contains(want+answer, "\n"):
			return differs("the answer", lines(want), lines(answer)), nil
		}
		return differs("the answer", want, answer), nil
	}, options)
}

// EditDistance passes if at most limit characters must be inserted, deleted or
// replaced to turn the answer into want. An empty want means the case's Expected.
func EditDistance(want string, limit int, options ...TextOption) eval.Evaluator {
	plain := plainFunc(options)
	return against("edit_distance", want, notNegative("max", float64(limit)), func(s subject, want, answer string) (eval.Score, error) {
		if Exact.in(options) {
			answer = s.out.Answer
		}
		if n, within := naming.Distance(plain(want), plain(answer), limit); within {
			return eval.Passed("the answer is %s from %s", wording.Count(n, "edit"), wording.Quote(want)), nil
		}
		return eval.Failed("the answer is more than %s from %s; it is %s", wording.Count(limit, "edit"), wording.Quote(want), wording.Quote(answer)), nil
	}, limit, options)
}

// plainFunc returns the function that normalises a text for comparison under options.
func plainFunc(options []TextOption) func(string) string {
	switch exact, folds := Exact.in(options), ignoresCase(options); {
	case exact && folds:
		return strings.ToLower
	case exact:
		return func(s string) string { return s }
	case folds:
		return func(s string) string { return phrase.Fold(trim(s)) }
	}
	return trim
}

func trim(s string) string { return strings.TrimSpace(text.LF(s)) }

func lines(s string) (list []any) {
	for line := range strings.SplitSeq(s, "\n") {
		list = append(list, line)
	}
	return list
}

func differs(what string, want, got any) eval.Score {
	return eval.Failed("%s differs (-want +got)\n%s", what, jsonval.Diff(want, got))
}

// against defines a check that compares the answer with want, or else with the case's Expected.
func against(kind, want string, invalid error, compare func(s subject, want, answer string) (eval.Score, error), settings ...any) eval.Evaluator {
	validate := func(c eval.Case) error {
		if want == "" && c.Expected == "" {
			return fmt.Errorf("there is nothing to compare with; give it a value, or case %q an expected answer", c.ID)
		}
		return invalid
	}
	return defineFor(kind, validate, ofAnswer(func(s subject, answer string) (eval.Score, error) {
		return compare(s, cmp.Or(want, s.c.Expected), answer)
	}), want, settings)
}
