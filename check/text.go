package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
)

// A TextOption changes how a check compares text.
type TextOption uint8

// IgnoreCase compares as a rubric does: across letter case, Unicode normal
// forms and runs of white space.
const IgnoreCase TextOption = 1

// folder returns the function that puts text in the form in which it is compared.
func folder(options []TextOption) func(string) string {
	if slices.Contains(options, IgnoreCase) {
		return text.Fold
	}
	return func(s string) string { return s }
}

// Contains passes if the answer contains value.
func Contains(value string, options ...TextOption) eval.Evaluator {
	return phrases("contains", []string{value}, folder(options), strings.Contains, all)
}

// NotContains passes if the answer does not contain value.
func NotContains(value string, options ...TextOption) eval.Evaluator {
	return phrases("not_contains", []string{value}, folder(options), strings.Contains, none)
}

// ContainsAll passes if the answer contains every one of values.
func ContainsAll(values []string, options ...TextOption) eval.Evaluator {
	return phrases("contains_all", values, folder(options), strings.Contains, all)
}

// ContainsAny passes if the answer contains at least one of values.
func ContainsAny(values []string, options ...TextOption) eval.Evaluator {
	return phrases("contains_any", values, folder(options), strings.Contains, func(found, absent []string, answer string) eval.Score {
		if len(found) > 0 {
			absent = nil
		}
		return all(found, absent, answer)
	})
}

// StartsWith passes if the answer, after any white space, starts with value.
func StartsWith(value string, options ...TextOption) eval.Evaluator {
	starts := func(answer, value string) bool { return strings.HasPrefix(strings.TrimSpace(answer), value) }
	return phrases("starts_with", []string{value}, folder(options), starts, func(found, _ []string, answer string) eval.Score {
		if len(found) > 0 {
			return eval.Passed("the answer starts with %s", text.Quote(value))
		}
		return eval.Failed("the answer does not start with %s; it is %s", text.Quote(value), text.Quote(answer))
	})
}

// Regex passes if the answer has a match of pattern, in the syntax of package
// regexp. Here [IgnoreCase] ignores letter case alone.
func Regex(pattern string, options ...TextOption) eval.Evaluator {
	flags := ""
	if slices.Contains(options, IgnoreCase) {
		flags = "(?i)"
	}
	re, err := regexp.Compile(flags + pattern)
	if pattern == "" {
		err = errors.New("the pattern is empty, and every answer matches that; give one")
	}
	return define("regex", err, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		if at := re.FindStringIndex(out.Answer); at != nil {
			return eval.Passed("the answer matches /%s/ with %s", pattern, text.Quote(out.Answer[at[0]:at[1]])), nil
		}
		return eval.Failed("the answer does not match /%s/; it is %s", pattern, text.Quote(out.Answer)), nil
	})
}

// phrases looks for each value in the answer, and lets rule say what that means.
func phrases(kind string, values []string, fold func(string) string, has func(answer, value string) bool,
	rule func(found, absent []string, answer string) eval.Score,
) eval.Evaluator {
	var invalid error
	if len(values) == 0 || slices.ContainsFunc(values, func(v string) bool { return fold(v) == "" }) {
		invalid = errors.New("the text to look for is empty, and every answer contains that; give some")
	}
	return define(kind, invalid, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		answer := fold(out.Answer)
		var found, absent []string
		for _, v := range values {
			if has(answer, fold(v)) {
				found = append(found, v)
			} else {
				absent = append(absent, v)
			}
		}
		return rule(found, absent, out.Answer), nil
	})
}

func all(found, absent []string, answer string) eval.Score {
	s := share(found, absent)
	if s.Verdict == eval.Pass {
		s.Reasoning = "the answer contains " + quoteAll(found)
	} else {
		s.Reasoning = fmt.Sprintf("the answer lacks %s; it is %s", quoteAll(absent), text.Quote(answer))
	}
	return s
}

func none(found, absent []string, answer string) eval.Score {
	s := share(absent, found)
	if s.Verdict == eval.Pass {
		s.Reasoning = "the answer lacks " + quoteAll(absent)
	} else {
		s.Reasoning = fmt.Sprintf("the answer contains the forbidden %s; it is %s", quoteAll(found), text.Quote(answer))
	}
	return s
}

// share passes only with no misses, and has the share of hits as its value.
func share(hits, misses []string) eval.Score {
	if len(misses) == 0 {
		return eval.Score{Verdict: eval.Pass, Value: 1, Hits: hits}
	}
	value := float64(len(hits)) / float64(len(hits)+len(misses))
	return eval.Score{Verdict: eval.Fail, Value: value, Hits: hits, Misses: misses}
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, v := range values {
		quoted[i] = text.Quote(v)
	}
	return text.Some(quoted)
}
