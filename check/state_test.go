package check_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func TestState(t *testing.T) {
	out := eval.Output{
		Answer:       "Done.",
		InitialState: json.RawMessage(`{"orders": {"1001": {"status": "open", "note": null}, "1002": {}}, "id": 9007199254740993, "log": ["a"]}`),
		State:        json.RawMessage(`{"orders": {"1001": {"status": "gone", "note": null}}, "id": 9007199254740993.0, "log": ["a", "b"], "new": null}`),
	}
	changes := []string{"$.orders.1001.status", "$.orders.1002", "$.log[1]", "$.new"}
	const pass, fail, invalid = eval.Pass, eval.Fail, eval.Invalid
	for _, test := range []struct {
		check          eval.Evaluator
		plain, negated eval.Verdict
		reason         string
	}{
		{check.State("$.orders.1001.status", `"gone"`), pass, fail, `$.orders.1001.status is "gone"`},
		{check.State("orders[1001].status", `"open"`), fail, pass, `is "gone", want "open"`},
		{check.State("$.orders.1001", `{"status": "open", "note": null}`), fail, pass, "$.orders.1001 differs (-want +got)\nat status\n- \"open\"\n+ \"gone\""},
		{check.State("", `{}`), fail, pass, "the state differs (-want +got)\nat id"},
		{check.State("$.id", "9007199254740993"), pass, fail, ""},
		{check.State("$.id", "9007199254740992"), fail, pass, ""},
		{check.State("$.id", `"9007199254740993"`), fail, pass, ""},
		{check.State("$.orders.1001.note", "null"), pass, fail, ""},
		{check.State("$.orders.1001.note", ""), pass, fail, ""},
		{check.State("$.orders.1001.nota", "null"), fail, invalid, `nothing at $.orders.1001.nota; $.orders.1001 is {"note":null,`},
		{check.State("$.orders.1003", ""), fail, invalid, "nothing at"},
		{check.State("$.orders.1002", ""), fail, pass, "nothing at"},
		{check.State("$.orders.1002", "{}"), fail, invalid, "nothing at"},

		{check.StateUnchanged("$.id"), pass, fail, "$.id is unchanged"},
		{check.StateUnchanged("$.log"), fail, pass, "$.log changed (-before +after)\nat [1]\n+ \"b\""},
		{check.StateUnchanged("$.orders.1001.status"), fail, pass, `changed from "open" to "gone"`},
		{check.StateUnchanged("$.orders.1002"), fail, pass, "was removed"},
		{check.StateUnchanged("$.new"), fail, pass, "was added, and is null"},
		{check.StateUnchanged("$.ordres"), invalid, invalid, "neither the state nor the initial state has anything at $.ordres"},
		{check.StateUnchanged("", changes...), pass, fail, "the state is unchanged"},
		{check.StateUnchanged("", changes[1:]...), fail, pass, "at orders.1001.status"},
		{check.StateUnchanged("", changes[:3]...), fail, pass, "at new\n+ null"},
		{check.StateUnchanged("$.log", "$.log[0]"), fail, pass, ""},
		{check.StateUnchanged("$.orders.1001", "$.orders.1001.staus"), fail, invalid, "at status"},
	} {
		wantScore(t, test.check.Evaluate(t.Context(), eval.Case{}, out), test.plain, test.reason)
		wantScore(t, check.Not(test.check).Evaluate(t.Context(), eval.Case{}, out), test.negated)
	}
}

func TestUnknownStateIsInvalid(t *testing.T) {
	for _, test := range []struct {
		check  eval.Evaluator
		out    eval.Output
		reason string
	}{
		{check.State("$.a", "1"), eval.Output{Answer: `{"a": 1}`}, "no state"},
		{check.State("", "null"), eval.Output{State: map[string]int(nil)}, "no state"},
		{check.State("$.a", "1"), eval.Output{State: func() {}}, "cannot be read as JSON"},
		{check.StateUnchanged(""), eval.Output{}, "no state"},
		{check.StateUnchanged(""), eval.Output{State: 1}, "no initial_state"},
	} {
		for _, e := range []eval.Evaluator{test.check, check.Not(test.check)} {
			wantScore(t, e.Evaluate(t.Context(), eval.Case{}, test.out), eval.Invalid, test.reason)
		}
	}
}

func TestStateArguments(t *testing.T) {
	for want, e := range map[string]eval.Evaluator{
		"any state would pass":       check.State("$", ""),
		"not valid JSON":             check.State("$.a", "cancelled"),
		"not a path to one value":    check.StateUnchanged("", "$.orders.*"),
		"is not a part of $.orders":  check.StateUnchanged("$.orders", "$.1001"),
		"is not a part of the state": check.StateUnchanged("", "$"),
	} {
		testkit.ErrorContains(t, e.Check(eval.Case{}), want)
	}
}

func ExampleStateUnchanged() {
	out := eval.Output{
		InitialState: map[int]string{1001: "open", 1002: "open"},
		State:        map[int]string{1001: "cancelled", 1002: "cancelled"},
	}
	for _, e := range []eval.Evaluator{check.State("$.1001", `"cancelled"`), check.StateUnchanged("", "$.1001")} {
		s := e.Evaluate(context.Background(), eval.Case{}, out)
		fmt.Println(s.Verdict, "-", s.Reasoning)
	}
	// Output:
	// pass - $.1001 is "cancelled"
	// fail - the state changed (-before +after)
	// at 1002
	// - "open"
	// + "cancelled"
}
