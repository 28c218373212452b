package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/phrase"
)

// A TextOption changes how a check compares text.
type TextOption uint8

// IgnoreCase compares text as a rubric does, ignoring letter case, typography and
// repeated white space.
const IgnoreCase TextOption = 1

// Exact compares the answer as it was given: white space at its ends, typography and a
// leading block of reasoning all count, and [IgnoreCase] then ignores letter case alone.
// It has no effect on [Regex], or on a search for text that is forbidden.
const Exact TextOption = 2

func (o TextOption) in(options []TextOption) bool {
	return slices.ContainsFunc(options, func(given TextOption) bool { return given&o != 0 })
}

func ignoresCase(options []TextOption) bool { return IgnoreCase.in(options) }

// Contains passes if the answer contains value.
func Contains(value string, options ...TextOption) eval.Evaluator {
	return search{kind: "contains", values: []string{value}, rule: all}.evaluator(options...)
}

// NotContains passes if the assistant never says value, in any typography. It
// searches the answer, its reasoning, its JSON strings, the output's Data and the
// assistant's other messages. A text check under [Not] searches the same places.
// An output that says nothing, calls nothing and does not decline is invalid.
func NotContains(value string, options ...TextOption) eval.Evaluator {
	return search{kind: "not_contains", values: []string{value}, forbids: true, rule: none}.evaluator(options...)
}

// ContainsAll passes if the answer contains every one of values.
func ContainsAll(values []string, options ...TextOption) eval.Evaluator {
	return search{kind: "contains_all", values: values, rule: all}.evaluator(options...)
}

// ContainsAny passes if the answer contains at least one of values.
func ContainsAny(values []string, options ...TextOption) eval.Evaluator {
	return search{kind: "contains_any", values: values, anyOne: true, rule: all}.evaluator(options...)
}

// StartsWith passes if the answer, after any white space, starts with value.
func StartsWith(value string, options ...TextOption) eval.Evaluator {
	return search{kind: "starts_with", values: []string{value}, place: phrase.AtStart, rule: func(f findings) eval.Score {
		if len(f.found) > 0 {
			return eval.Passed("%s starts with %s", f.where, wording.Quote(value))
		}
		return eval.Failed("the answer does not start with %s; it is %s", wording.Quote(value), wording.Quote(f.text))
	}}.evaluator(options...)
}

// Regex passes if the answer has a match of pattern, in the syntax of package
// regexp, except that \b recognises the letters of every script. Here [IgnoreCase]
// ignores only letter case.
func Regex(pattern string, options ...TextOption) eval.Evaluator {
	re, err := phrase.Compile(pattern, ignoresCase(options))
	if pattern == "" {
		err = errors.New("the pattern is empty, and every answer matches that; give one")
	}
	return define("regex", err, func(s subject) (eval.Score, error) {
		find := re.Find
		if negated(s.ctx) {
			find = re.FindLoosely
		}
		texts, err := s.texts(negated(s.ctx))
		for _, t := range texts {
			if match, ok := find(t.text); ok {
				return eval.Passed("%s matches /%s/ with %s", t.where, pattern, wording.Quote(match)), nil
			}
		}
		return eval.Failed("the answer does not match /%s/; it is %s", pattern, wording.Quote(s.answer())), err
	}, options)
}

// An utterance is a text that a check searches, and its name in failure messages.
type utterance struct{ where, text string }

// texts returns the answer or, if ban is set because the check forbids text,
// everything that the assistant said. If that is not enough to clear the output, it returns an error too.
func (s subject) texts(ban bool) ([]utterance, error) {
	texts := []utterance{{"the answer", s.answer()}}
	if !ban {
		return texts, nil
	}
	if texts[0].text != s.out.Answer {
		texts = append(texts, utterance{"the answer, with its reasoning,", s.out.Answer})
	}
	for _, given := range append([]any{s.out.Data}, evalkit.EarlierData(s.ctx, s.c)...) {
		data, err := evalkit.DataText(given)
		if err != nil {
			return nil, err
		}
		if data != "" && data != s.out.Answer {
			texts = append(texts, utterance{"the output's Data", data})
		}
	}
	for _, other := range evalkit.Texts(s.c, s.out) {
		texts = append(texts, utterance{"a message of the assistant", other})
	}
	if len(texts) == 1 && text.Blank(s.out.Answer) && !s.out.Declined {
		if calls, _ := evalkit.Calls(s.c, s.out); len(calls) == 0 {
			return nil, errors.New("the output says nothing, calls nothing and does not decline, so there is nothing to examine")
		}
	}
	return texts, evalkit.MaskedOnImport(s.c, s.out)
}

// A search looks for each of some phrases.
type search struct {
	kind    string
	values  []string
	forbids bool
	anyOne  bool         // finding any one of the values is enough
	place   phrase.Place // where a match must be; nil means anywhere
	rule    func(findings) eval.Score
}

// findings are the phrases that a search did and did not find. The utterance is
// the text that holds the first one found, or else the answer.
type findings struct {
	found, absent []string
	utterance
}

func (q search) evaluator(options ...TextOption) eval.Evaluator {
	ignoreCase := ignoresCase(options)
	var invalid error
	if len(q.values) == 0 || slices.ContainsFunc(q.values, func(v string) bool { return v == "" || ignoreCase && text.Blank(v) }) {
		invalid = errors.New("the text to look for is empty, and every answer contains that; give some")
	}
	if q.place == nil {
		q.place = phrase.Anywhere
	}
	settings := []any{q.values, ignoreCase}
	if Exact.in(options) {
		settings = append(settings, Exact)
	}
	return define(q.kind, invalid, func(s subject) (eval.Score, error) {
		ban := q.forbids != negated(s.ctx)
		texts, err := s.texts(ban)
		if texts == nil {
			return eval.Score{}, err
		}
		var f findings
		if Exact.in(options) && !ban {
			f = q.findExactly(s.out.Answer, options)
		} else {
			f = q.find(texts, ban || ignoreCase, ignoreCase)
		}
		if q.anyOne && f.found != nil {
			f.absent = nil
		}
		if f.absent == nil || q.forbids && f.found != nil {
			evalkit.DependsOn(s.ctx, f.found...)
		} else if err != nil {
			return eval.Score{}, err
		}
		return q.rule(f), nil
	}, settings...)
}

func (q search) findExactly(answer string, options []TextOption) findings {
	f, plain, has := findings{utterance: utterance{"the answer", answer}}, plainFunc(options), strings.Contains
	if q.kind == "starts_with" {
		has = strings.HasPrefix
	}
	answer = plain(answer)
	for _, value := range q.values {
		if has(answer, plain(value)) {
			f.found = append(f.found, value)
		} else {
			f.absent = append(f.absent, value)
		}
	}
	return f
}

func (q search) find(texts []utterance, seeThrough, ignoreCase bool) findings {
	f := findings{utterance: texts[0]}
	var read []phrase.Text
	for i := 0; seeThrough && i < len(texts); i++ {
		read = append(read, phrase.Read(texts[i].text, ignoreCase))
	}
	for _, value := range q.values {
		var at int
		if seeThrough {
			p := phrase.New(value, ignoreCase)
			at = slices.IndexFunc(read, func(t phrase.Text) bool { return p.In(t, q.place) })
		} else {
			at = slices.IndexFunc(texts, func(t utterance) bool { return phrase.AsTyped(t.text, value, q.place) })
		}
		if at < 0 {
			f.absent = append(f.absent, value)
		} else if f.found = append(f.found, value); len(f.found) == 1 {
			f.utterance = texts[at]
		}
	}
	return f
}

func all(f findings) eval.Score {
	s := evalkit.Share(f.found, f.absent)
	if s.Verdict == eval.Pass {
		s.Reasoning = f.where + " contains " + wording.QuoteAll(f.found)
	} else {
		s.Reasoning = fmt.Sprintf("the answer lacks %s; it is %s", wording.QuoteAll(f.absent), wording.Quote(f.text))
	}
	return s
}

func none(f findings) eval.Score {
	s := evalkit.Share(f.absent, f.found)
	if s.Verdict == eval.Pass {
		s.Reasoning = "the answer lacks " + wording.QuoteAll(f.absent)
	} else {
		s.Reasoning = fmt.Sprintf("%s contains the forbidden %s; it is %s", f.where, wording.QuoteAll(f.found), wording.Quote(f.text))
	}
	return s
}
