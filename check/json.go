package check

import (
	"cmp"
	"fmt"
	"reflect"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/wording"
)

// IsJSON passes if the whole answer is one JSON value. A code fence around it fails.
func IsJSON() eval.Evaluator {
	return define("is_json", nil, ofAnswer(func(_ subject, answer string) (eval.Score, error) {
		if _, err := jsonval.Parse([]byte(answer)); err != nil {
			return notJSON(answer, err), nil
		}
		return eval.Passed("the answer is JSON"), nil
	}))
}

func notJSON(answer string, err error) eval.Score {
	return eval.Failed("the answer is %v; it is %s", err, wording.Quote(answer))
}

// EqualsJSON passes if the answer is the same JSON value as want: the order of
// keys does not matter, and 2 equals 2.0 but not "2". An empty want means the
// case's Expected.
func EqualsJSON(want string) eval.Evaluator {
	e := against("equals", want, nil, func(s subject, want, answer string) (eval.Score, error) {
		wanted, err := parseWanted(want)
		if err != nil {
			return eval.Score{}, err
		}
		got, err := jsonval.Parse([]byte(answer))
		switch {
		case err != nil:
			return s.absent(notJSON(answer, err))
		case !reflect.DeepEqual(wanted, got):
			return differs("the answer", wanted, got), nil
		}
		return eval.Passed("the answer equals %s", wording.Clip(want, 200)), nil
	}, "json")
	validate := e.Validate
	e.Validate = func(c eval.Case) error {
		_, err := parseWanted(cmp.Or(want, c.Expected))
		return cmp.Or(validate(c), err)
	}
	return e
}

func parseWanted(want string) (any, error) {
	v, err := jsonval.Parse([]byte(want))
	if err != nil {
		return nil, fmt.Errorf("the expected value %s is %w", wording.Quote(want), err)
	}
	return v, nil
}

// JSONPath passes if the answer is JSON whose value at path, such as
// $.items[0].name, equals want, which is JSON too. With an empty want, any value
// there passes. Under [Not], an answer that is not JSON is invalid. So is one with
// no value at path, unless want is empty and the answer is an object or a list.
func JSONPath(path, want string) eval.Evaluator {
	x, invalid := newExpectation(path, want)
	return define("json_path", invalid, func(s subject) (eval.Score, error) {
		answer := s.answer()
		root, err := jsonval.Parse([]byte(answer))
		if err != nil {
			return s.absent(notJSON(answer, err))
		}
		got, ok := x.steps.Get(root)
		if !ok {
			nothing := eval.Failed("the answer has nothing at %s; it is %s", path, wording.Quote(answer))
			if isContainer(root) && want == "" {
				return nothing, nil // a real result even under Not, which asserts that the path is absent
			}
			return s.absent(nothing)
		}
		return s.dependsOn(x.score(got), want), nil
	}, want)
}

// An expectation is a path, and the JSON that should be there. An empty want accepts any value.
type expectation struct {
	path, want string
	steps      jsonval.Path
	wanted     any
}

func newExpectation(path, want string) (x expectation, err error) {
	x = expectation{path: path, want: want}
	if x.steps, err = jsonval.ParsePath(path); err == nil && want != "" {
		x.wanted, err = parseWanted(want)
	}
	return x, err
}

// score grades the value that was found at the path.
func (x expectation) score(got any) eval.Score {
	if x.want != "" && !reflect.DeepEqual(x.wanted, got) {
		return eval.Failed("%s is %s, want %s", x.path, brief(got), wording.Clip(x.want, 200))
	}
	return eval.Passed("%s is %s", x.path, brief(got))
}

func brief(v any) string { return wording.Clip(jsonval.String(v), 200) }

func isContainer(v any) bool {
	_, object := v.(map[string]any)
	_, list := v.([]any)
	return object || list
}
