package mutate_test

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/grade/mutate"
	"example.com/assay/internal/testkit"
)

func TestStateMutant(t *testing.T) {
	for _, test := range []struct{ initial, state, mutant, check string }{
		{`{"b":1,"a":1}`, `{"b":2,"a":2}`, `{"a":1,"b":1}`, `path: "$.a", value: 2`},
		{`{"a":{"x y":1}}`, `{"a":{}}`, `{"a":{"x y":1}}`, `path: "$.a['x y']", not: true`},
		{`{"b":1,"a":["x"]}`, `{"a":["x"],"b":1.0}`, `{"a":["not x"],"b":1}`, `unchanged: true`},
		{`null`, `{"id":9007199254740993}`, `{"id":3007199254740993}`, `path: "$.id", value: 9007199254740993`},
	} {
		m := mutate.All(eval.Output{InitialState: json.RawMessage(test.initial), State: json.RawMessage(test.state)}, nil)[0]
		got, err := jsonval.Of(m.Output.State)
		testkit.Must(t, err)
		if jsonval.String(got) != test.mutant || m.Check != "evaluators: [{type: state, "+test.check+"}]" {
			t.Errorf("%s became %s, with %s; want %s, with %s", test.state, jsonval.String(got), m.Check, test.mutant, test.check)
		}
	}
}

func drawState(depth int) *rapid.Generator[any] {
	scalar := rapid.SampledFrom([]any{nil, true, 0, -1.5, "", "a: b", "null"})
	if depth == 0 {
		return scalar
	}
	key := rapid.SampledFrom([]string{"a", "1001", "-1", "", "a.b", "it's", `"q"`, `'"`, "*]", "é\n"})
	return rapid.OneOf(scalar, rapid.SliceOfN(drawState(depth-1), 0, 3).AsAny(), rapid.MapOfN(key, drawState(depth-1), 0, 3).AsAny())
}

// suggested returns the check that a mutant's remedy describes.
func suggested(t *rapid.T, yaml string) eval.Evaluator {
	docs, err := strict.ParseYAML("remedy", []byte(yaml))
	if err != nil {
		t.Fatalf("%s: %v", yaml, err)
	}
	switch n := docs[0].Get("evaluators").Items[0]; {
	case n.Has("unchanged"):
		return check.StateUnchanged("")
	case n.Has("not"):
		return check.Not(check.State(n.Get("path").Value, ""))
	default:
		return check.State(n.Get("path").Value, string(n.Get("value").JSON()))
	}
}

func TestSuggestedStateChecksCatchTheMutant(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		out := eval.Output{State: map[string]any{"db": drawState(2).Draw(t, "state")}}
		out.InitialState = rapid.SampledFrom([]any{nil, out.State, map[string]any{"db": drawState(2).Draw(t, "other")}}).Draw(t, "initial")
		m := mutate.All(out, nil)[0]
		e := suggested(t, m.Check)
		if right, wrong := e.Evaluate(t.Context(), eval.Case{}, out), e.Evaluate(t.Context(), eval.Case{}, m.Output); right.Verdict != eval.Pass || wrong.Verdict != eval.Fail {
			t.Fatalf("%s gives the output %v (%s), and its mutant %v", m.Check, right.Verdict, right.Reasoning, wrong.Verdict)
		}
		if again := mutate.All(out, nil)[0]; again.Change != m.Change || again.Check != m.Check {
			t.Fatalf("first %q, then %q", m.Change, again.Change)
		}
	})
}
