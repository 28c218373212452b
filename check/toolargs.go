package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/transcript"
)

// facts flattens a call into strings: its name, and then the path and value of everything
// in its arguments. Under every [ArgsRule], a call matches an expected one if it has all
// of that one's facts. ok is false if the arguments are not an object.
func (t Tools) facts(call eval.ToolCall) (facts []string, ok bool) {
	facts = []string{call.Name}
	if t.Args == AnyArgs {
		return facts, true
	}
	args, _ := jsonval.Parse(transcript.Arguments(call.Args))
	if _, ok := args.(map[string]any); !ok {
		return facts, false
	}
	return t.appendFacts(facts, call.Name+" args", args), true
}

func (t Tools) appendFacts(facts []string, path string, v any) []string {
	switch v := v.(type) {
	case map[string]any:
		keys := slices.DeleteFunc(text.SortedKeys(v), func(key string) bool { return slices.Contains(t.IgnoreArgs, key) })
		for _, key := range keys {
			step := "." + key
			if strings.ContainsAny(key, ` .["`) {
				step = "[" + strconv.Quote(key) + "]"
			}
			facts = t.appendFacts(facts, path+step, v[key])
		}
		if t.Args == SubsetArgs {
			return append(facts, path+factSeparator+"an object")
		}
		return append(facts, path+factSeparator+"an object with the keys "+strings.Join(keys, ", "))
	case []any:
		for i, item := range v {
			facts = t.appendFacts(facts, path+"["+strconv.Itoa(i)+"]", item)
		}
		return append(facts, path+factSeparator+"a list of "+strconv.Itoa(len(v)))
	}
	return append(facts, path+factSeparator+jsonval.String(v))
}

// factSeparator separates a fact's path from its value. It cannot occur in a path,
// where a key with a space is quoted.
const factSeparator = " \x00"

// argsDiffer describes the first difference between the arguments of want and got.
func (t Tools) argsDiffer(want, got eval.ToolCall) string {
	wanted, _ := t.facts(want)
	have, ok := t.facts(got)
	if !ok {
		return wording.Clip(string(got.Args), 120) + " is not a JSON object"
	}
	values := map[string]string{}
	for _, fact := range have {
		path, value, _ := strings.Cut(fact, factSeparator)
		values[path] = value
	}
	for _, fact := range wanted {
		path, value, _ := strings.Cut(fact, factSeparator)
		if other, ok := values[path]; other != value {
			if !ok {
				other = "missing"
			}
			if same, _ := text.CommonEnds([]byte(other), []byte(value)); same > 80 { // or both would be clipped to the same text
				from := len(wording.Clip(value, same-20)) - len("…")
				other, value = "…"+other[from:], "…"+value[from:]
			}
			return fmt.Sprintf("%s is %s, want %s", strings.TrimPrefix(path, want.Name+" "), wording.Clip(other, 120), wording.Clip(value, 120))
		}
	}
	return showCall(got)
}
