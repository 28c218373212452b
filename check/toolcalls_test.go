package check_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

// calls reads a list such as `a b{"n":1}`.
func calls(s string) []eval.ToolCall {
	list := []eval.ToolCall{}
	for word := range strings.FieldsSeq(s) {
		call := eval.ToolCall{Name: word}
		if i := strings.IndexAny(word, `{"`); i >= 0 {
			call = eval.ToolCall{Name: word[:i], Args: json.RawMessage(word[i:])}
		}
		list = append(list, call)
	}
	return list
}

func gradeCalls(want check.Tools, got []eval.ToolCall) eval.Score {
	return check.ToolCalls(want).Evaluate(context.Background(), eval.Case{}, eval.Output{ToolCalls: got})
}

func TestToolCalls(t *testing.T) {
	subset := check.Tools{Args: check.SubsetArgs}
	for _, test := range []struct {
		rules     check.Tools
		want, got string
		failure   string
	}{
		{check.Tools{}, "ping ping", "ping ping", ""},
		{check.Tools{}, "ping ping", "ping", "the call ping is missing"},
		{check.Tools{}, "ping", "ping ping ping", ""},
		{check.Tools{NoExtra: true}, "ping", "ping ping ping", "the call ping is not expected"},
		{check.Tools{NoExtra: true}, "", "", ""},
		{check.Tools{NoExtra: true}, "", "a", "the call a is not expected"},
		{check.Tools{}, "a b", "b a", ""},
		{check.Tools{InOrder: true}, "a b", "b a", "b does not come after a"},
		{check.Tools{InOrder: true}, "a b", "b a c b", ""},
		{check.Tools{}, `a{"n":2}`, `a{"n":2.0}`, ""},
		{check.Tools{}, `a{"n":2}`, `a{"n":"2"}`, `args.n is "2", want 2`},
		{check.Tools{}, `a{"n":9007199254740993}`, `a{"n":9007199254740992}`, "args.n is 9007199254740992"},
		{check.Tools{}, `a{"n":1}`, `a{"n":1,"m":2}`, "args is an object with the keys m, n"},
		{check.Tools{}, `a{"n":null}`, `a{}`, "args.n is missing, want null"},
		{check.Tools{}, `a{}`, `a"cut"`, "is not a JSON object"},
		{check.Tools{}, `a`, `a{"n":1}`, ""},
		{check.Tools{Args: check.AnyArgs}, `a{"n":1}`, `a{"n":2}`, ""},
		{check.Tools{IgnoreArgs: []string{"at"}}, `a{"x":{"at":1,"n":1}}`, `a{"at":3,"x":{"n":1}}`, ""},
		{subset, `a{"x":[{"n":1}]}`, `a{"x":[{"n":1,"m":2}],"y":3}`, ""},
		{subset, `a{"x":[1]}`, `a{"x":[1,2]}`, "args.x is a list of 2, want a list of 1"},
		{subset, `a{"x":{"y":1}}`, `a{"x.y":1,"x":{}}`, "args.x.y is missing"},
		{subset, `a{} a{"n":1}`, `a{"n":1} a{"n":2}`, ""},
		{check.Tools{Only: []string{"write"}, NoExtra: true}, "read write", "write look look", ""},
		{check.Tools{Only: []string{"a"}, Forbidden: []string{"drop"}}, "a", "a drop", "it called the forbidden drop"},
		{check.Tools{MaxSteps: new(2)}, "a", "a b c", "it made 3 calls, over the limit of 2"},
	} {
		test.rules.Expected = calls(test.want)
		s := gradeCalls(test.rules, calls(test.got))
		if passed := s.Verdict == eval.Pass && s.Value == 1; passed != (test.failure == "") || s.Verdict == eval.Invalid || !strings.Contains(s.Reasoning, test.failure) {
			t.Errorf("want %s, got %s: %v (%s), want the failure %q", test.want, test.got, s.Verdict, s.Reasoning, test.failure)
		}
	}
	wantScore(t, gradeCalls(check.Tools{Forbidden: []string{"drop"}}, nil), eval.Invalid, "its calls are unknown")
	testkit.ErrorContains(t, check.ToolCalls(check.Tools{}).Check(eval.Case{}), "any calls would pass")
}

// Each call is a set of three keys, and matches a pattern that is a subset of it.
func TestMatchingIsTheBestThereIs(t *testing.T) {
	asCalls := func(sets []int) []eval.ToolCall {
		list := []eval.ToolCall{}
		for _, set := range sets {
			args := map[string]int{}
			for bit := range 3 {
				if set>>bit&1 == 1 {
					args[fmt.Sprint(bit)] = 1
				}
			}
			data, _ := json.Marshal(args)
			list = append(list, eval.ToolCall{Name: "f", Args: data})
		}
		return list
	}
	var best func(want, got []int, inOrder bool) int
	best = func(want, got []int, inOrder bool) int {
		if len(want) == 0 {
			return 0
		}
		most := best(want[1:], got, inOrder)
		for i, set := range got {
			rest := slices.Delete(slices.Clone(got), i, i+1)
			if inOrder {
				rest = got[i+1:]
			}
			if set&want[0] == want[0] {
				most = max(most, 1+best(want[1:], rest, inOrder))
			}
		}
		return most
	}
	sets := rapid.SliceOfN(rapid.IntRange(0, 7), 0, 6)
	testkit.Check(t, func(t *rapid.T) {
		want, got, inOrder := sets.Draw(t, "want"), sets.Draw(t, "got"), rapid.Bool().Draw(t, "in order")
		s := gradeCalls(check.Tools{Expected: asCalls(want), Args: check.SubsetArgs, InOrder: inOrder}, asCalls(got))
		if len(s.Hits) != best(want, got, false) || (s.Verdict == eval.Pass) != (best(want, got, inOrder) == len(want)) {
			t.Fatalf("got %+v", s)
		}
	})
}

func TestListedArgumentsAreReadAsInATranscript(t *testing.T) {
	for args, want := range map[string]string{`"{\"id\": 7}"`: `drop{"id":7}`, `""`: "drop{}", "null": "drop{}"} {
		out := eval.Output{ToolCalls: []eval.ToolCall{{Name: "drop", Args: json.RawMessage(args)}}}
		e := check.ToolCalls(check.Tools{Expected: calls(want)})
		wantScore(t, e.Evaluate(t.Context(), eval.Case{}, out), eval.Pass)
		wantScore(t, check.Not(e).Evaluate(t.Context(), eval.Case{}, out), eval.Fail)
	}
	cut := eval.Output{ToolCalls: calls(`drop"{cut"`)}
	wantScore(t, check.Not(check.ToolCalls(check.Tools{Expected: calls(`drop{"id":7}`)})).Evaluate(t.Context(), eval.Case{}, cut), eval.Invalid, "not a JSON object")
}
