package check

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/grade/evalkit"
)

// State passes if the output's State, as JSON, has the value want at path, such as
// $.orders.1001.status. want is JSON too, and compares as in [EqualsJSON]. An empty
// path means the whole state. With an empty want, any value at path passes.
//
// An output with no State is invalid. Under [Not], so is one with nothing at path,
// unless want is empty and InitialState has something there: that asserts a removal.
func State(path, want string) eval.Evaluator {
	path = cmp.Or(path, "$")
	x, invalid := newExpectation(path, want)
	if invalid == nil && len(x.steps) == 0 && want == "" {
		invalid = errors.New("any state would pass; give a path, a value or unchanged")
	}
	return define("state", invalid, func(s subject) (eval.Score, error) {
		state, err := readState("state", s.out.State)
		if err != nil {
			return eval.Score{}, err
		}
		evalkit.Compares(s.ctx, evalkit.Comparison{State: state, Path: x.steps, Want: x.wanted, Any: want == ""})
		got, ok := x.steps.Get(state)
		if !ok {
			nothing := eval.Failed("the state has nothing at %s; %s", path, nearest(x.steps, state))
			initial, _ := jsonval.Of(s.out.InitialState) // one that cannot be read shows no removal
			if want == "" && x.steps.In(initial) {
				return nothing, nil
			}
			return s.absent(nothing)
		}
		score := x.score(got)
		if score.Verdict == eval.Fail && isContainer(got) && isContainer(x.wanted) {
			return differs(stateAt(x.steps), x.wanted, got), nil
		}
		return score, nil
	}, path, want)
}

// StateUnchanged passes if the value at path is the same in the output's State as in
// its InitialState, apart from what is at the paths in except. Every path starts at the
// root of the state, and an empty one means all of it.
//
// An output that lacks either state is invalid, as is one that has path in neither. An
// exception that is in neither excuses nothing, and is invalid only under [Not].
func StateUnchanged(path string, except ...string) eval.Evaluator {
	steps, invalid := jsonval.ParsePath(cmp.Or(path, "$"))
	excepted := make([]jsonval.Path, len(except))
	for i := 0; i < len(except) && invalid == nil; i++ {
		excepted[i], invalid = parseInside(steps, except[i])
	}
	return define("state", invalid, func(s subject) (eval.Score, error) {
		state, err := readState("state", s.out.State)
		if err != nil {
			return eval.Score{}, err
		}
		initial, err := readState("initial_state", s.out.InitialState)
		if err != nil {
			return eval.Score{}, err
		}
		needed := []jsonval.Path{steps}
		if negated(s.ctx) {
			needed = append(needed, excepted...)
		}
		for _, p := range needed {
			if !p.In(state) && !p.In(initial) {
				return eval.Score{}, fmt.Errorf("neither the state nor the initial state has anything at %s; %s", p, nearest(p, state))
			}
		}
		return unchanged(s, steps, jsonval.Without(initial, excepted), jsonval.Without(state, excepted)), nil
	}, "unchanged", path, except)
}

func unchanged(s subject, path jsonval.Path, initial, state any) eval.Score {
	was, existed := path.Get(initial)
	now, exists := path.Get(state)
	evalkit.Compares(s.ctx, evalkit.Comparison{State: state, Path: path, Want: was})
	switch {
	case !existed:
		return eval.Failed("%s was added, and is %s", path, brief(now))
	case !exists:
		return eval.Failed("%s was removed, and was %s", path, brief(was))
	case reflect.DeepEqual(was, now):
		return eval.Passed("%s is unchanged", stateAt(path))
	case isContainer(was) && isContainer(now):
		return eval.Failed("%s changed (-before +after)\n%s", stateAt(path), jsonval.Diff(was, now))
	}
	return eval.Failed("%s changed from %s to %s", stateAt(path), brief(was), brief(now))
}

// parseInside parses a path that must lead to a part of what outer leads to.
func parseInside(outer jsonval.Path, path string) (jsonval.Path, error) {
	inner, err := jsonval.ParsePath(path)
	if err == nil && (len(inner) <= len(outer) || !slices.Equal(inner[:len(outer)], outer)) {
		err = fmt.Errorf("the exception %s is not a part of %s; write the whole path to such a part", path, stateAt(outer))
	}
	return inner, err
}

// readState returns one of an output's states as a JSON value. key names it in errors.
func readState(key string, state any) (any, error) {
	v, err := jsonval.Of(state)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the output's %s cannot be read as JSON: %w", key, err)
	case v == nil:
		return nil, fmt.Errorf("the output has no %s; have the app report it, or give its session a State", key)
	}
	return v, nil
}

func stateAt(path jsonval.Path) string {
	if len(path) == 0 {
		return "the state"
	}
	return path.String()
}

// nearest shows the value at which path leaves state, where a misspelling can be seen.
func nearest(path jsonval.Path, state any) string {
	for !path.In(state) {
		path = path[:len(path)-1]
	}
	v, _ := path.Get(state)
	return path.String() + " is " + brief(v)
}
