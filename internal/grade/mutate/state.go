package mutate

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// wrongState undoes what the app did to its state, as if it had only claimed to act.
// If it did nothing, or what it did is unknown, one value is altered.
func wrongState(out eval.Output) []Mutant {
	state, _ := jsonval.Of(out.State) // one that cannot be read is nil, like one that is unknown
	initial, _ := jsonval.Of(out.InitialState)
	if state == nil {
		return nil
	}
	if initial != nil && !reflect.DeepEqual(initial, state) {
		path := firstChange(initial, state)
		out.State = out.InitialState
		return []Mutant{{"state", out, "every change to the state was undone, such as at " + path.String(), stateCheck(path, state)}}
	}
	path := firstLeaf(state)
	check := "evaluators: [{type: state, unchanged: true}]"
	if initial == nil {
		check = stateCheck(path, state)
	}
	right, _ := path.Get(state)
	wrong := altered(right)
	out.State = json.RawMessage(jsonval.String(path.Replace(state, wrong)))
	return []Mutant{{"state", out, fmt.Sprintf("the state at %s became %s", path, wording.Clip(jsonval.String(wrong), 80)), check}}
}

// stateCheck suggests a check, as YAML, that holds an output to what state has at path.
func stateCheck(path jsonval.Path, state any) string {
	if v, ok := path.Get(state); ok {
		return fmt.Sprintf("evaluators: [{type: state, path: %q, value: %s}]", path, jsonval.String(v))
	}
	return fmt.Sprintf("evaluators: [{type: state, path: %q, not: true}]", path)
}

// firstChange returns the path to the first difference between two values that differ.
func firstChange(was, now any) jsonval.Path {
	if reflect.TypeOf(was) != reflect.TypeOf(now) {
		return nil
	}
	for _, key := range slices.Concat(keys(now), keys(was)) {
		step := jsonval.Path{key}
		a, existed := step.Get(was)
		b, exists := step.Get(now)
		if existed != exists || !reflect.DeepEqual(a, b) {
			return append(step, firstChange(a, b)...)
		}
	}
	return nil
}

// firstLeaf returns the path to the first value in v that holds no other.
func firstLeaf(v any) (path jsonval.Path) {
	for inside := keys(v); len(inside) > 0; inside = keys(v) {
		path = append(path, inside[0])
		v, _ = jsonval.Path{inside[0]}.Get(v)
	}
	return path
}

// keys returns, in order, the keys or indexes in v that a check's path can name.
func keys(v any) (list []string) {
	switch v := v.(type) {
	case map[string]any:
		list = slices.DeleteFunc(text.SortedKeys(v), func(key string) bool { return !jsonval.Nameable(key) })
	case []any:
		for i := range v {
			list = append(list, strconv.Itoa(i))
		}
	}
	return list
}

// altered returns another value, of the same kind as v unless that is null.
func altered(v any) any {
	const stray = "unexpected"
	switch v := v.(type) {
	case bool:
		return !v
	case jsonval.Number:
		changed, _ := changeNumber(string(v))
		return jsonval.Number(changed)
	case string:
		return "not " + v
	case []any:
		return []any{stray}
	case map[string]any:
		return map[string]any{stray: true}
	}
	return stray
}
