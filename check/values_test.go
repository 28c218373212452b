package check_test

import (
	"math"
	"os/exec"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func TestAnswerChecks(t *testing.T) {
	const person = `{"type":"object","required":["name"],"properties":{"age":{"type":"integer"},"mail":{"format":"email"}}}`
	both := []string{"red", "blue"}
	for _, test := range []struct {
		e       eval.Evaluator
		answer  string
		failure string
	}{
		{check.Equals("a\nb\n"), " a\r\nb", ""},
		{check.Equals("a\nb"), "a\nc", "at [1]\n- \"b\"\n+ \"c\""},
		{check.Equals("Yes"), "yes", `- "Yes"`},
		{check.Equals("Yes", check.IgnoreCase), "yes", ""},
		{check.EqualsJSON(`{"a":2,"b":[1e2]}`), `{"b":[100],"a":2.0}`, ""},
		{check.EqualsJSON(`{"a":2}`), `{"a":"2"}`, "at a\n- 2\n+ \"2\""},
		{check.ContainsAny(both), "blue", ""},
		{check.ContainsAny(both), "green", `lacks "red", "blue"`},
		{check.ContainsAll(both), "blue", `lacks "red";`},
		{check.StartsWith("Dear"), "\nDear all", ""},
		{check.StartsWith("Dear"), "Oh Dear", "does not start with"},
		{check.Regex(`^ab+$`, check.IgnoreCase), "ABB", ""},
		{check.Regex(`^\d+$`), "12a", "does not match"},
		{check.Not(check.Regex(`\d+`)), "pin 1234", `must not hold, and does: the answer matches /\d+/ with "1234"`},
		{check.IsJSON(), ` [1, {"a": null}] `, ""},
		{check.IsJSON(), "```json\n{}\n```", "not valid JSON"},
		{check.IsJSON(), "", "not valid JSON"},
		{check.IsJSON(), `{"a":1,"a":2}`, "given twice"},
		{check.JSONSchema(person), `{"name":"x","age":3.0}`, ""},
		{check.JSONSchema(person), `{"age":"3"}`, "at '/age': got string, want integer, missing property 'name'"},
		{check.JSONSchema(person), `{"name":"x","mail":"no"}`, "/mail"},
		{check.JSONPath(`$.items[-1]["unit price"]`, "2.5"), `{"items":[0,{"unit price":2.50}]}`, ""},
		{check.JSONPath("a.b", "null"), `{"a":{"b":0}}`, "a.b is 0, want null"},
		{check.JSONPath("a[1]", ""), `{"a":[0]}`, "nothing at a[1]"},
		{check.Number(0.3, 0.1), "About 0.4.", ""},
		{check.Number(1234.5, 0), "It is $1,234.50, yes, 1234.5", ""},
		{check.Number(-5, 0), "It is -$5", ""},
		{check.Number(19, 0), "COVID-19", ""},
		{check.Number(5, 0), "It is −5", "is -5, want 5"},
		{check.Number(42, 1), "42 or 17", "has both 42 and 17"},
		{check.Number(1.5, 0), "1,5", "has both 1 and 5"},
		{check.Number(1, 0), "1e999999999", "out of range"},
		{check.Number(1, 0), "one", "has no number"},
		{check.Number(3e6, 0), "About **3 million**.", ""},
		{check.Number(3, 0), "3 million", "is 3000000, want 3"},
		{check.Number(5000, 0), "$5k", ""},
		{check.Number(2.5e5, 0), "2.5 hundred thousand", ""},
		{check.Number(5, 0), "–5", "is -5, want 5"},
		{check.Number(-5, 0), "It is minus 5 degrees", ""},
		{check.Number(5, 0), "Total—5 m² in 5 millilitres", ""},
		{check.Number(35, 0), "$35.000", "could be thousands or a decimal"},
		{check.Number(1.299, 0), "1.299 €", "could be thousands or a decimal"},
		{check.Number(3.142, 0), "3.142", ""},
		{check.Number(5, 0), "5M", `"5M", whose value is in doubt`},
		{check.Number(5, 0), "$5m", "in doubt"},
		{check.Number(5, 0), "5 Millionen", "in doubt"},
		{check.Number(5, 0), "5万", "in doubt"},
		{check.Number(5, 0), "5½", "in doubt"},
		{check.Number(-5, 0), "<answer>-5</answer>, |-5|, 答案是−5, -US$5", ""},
		{check.Number(5, 0), "5 milliamps for 5 T-shirts", ""},
		{check.Number(1.234, 0), "The RMS 1.234", ""},
		{check.Number(5, 0), "5+ million", "in doubt"},
		{check.Number(5, 0), "5 mln", "in doubt"},
		{check.Number(42, 0), "４２", ""},
		{check.Length(check.Words, 0, 5), "我们的退款政策是三十天内可以全额退款。", "18 words"},
		{check.Length(check.Words, 4, 4), "- It's **3.5** days — really!", ""},
		{check.JSONSchema(`{"x-note": 1, "type": "object", "properties": {"name": {"format": "int32", "example": {"a": 1}}}}`), "{}", ""},
		{check.Length(check.Characters, 2, 2), "東京", ""},
		{check.Length(check.Words, 3, math.MaxInt), "two  words", "2 words, want at least 3"},
		{check.Length(check.Lines, 0, 1), "a\nb\n", "2 lines, want at most 1"},
		{check.EditDistance("kitten", 3), "sitting", ""},
		{check.EditDistance("kitten", 2), "sitting", "more than 2 edits"},
	} {
		want := eval.Fail
		if test.failure == "" {
			want = eval.Pass
		}
		testkit.Must(t, test.e.Check(eval.Case{}))
		wantScore(t, grade(test.e, test.answer), want, test.failure)
	}
}

func TestBadArguments(t *testing.T) {
	for want, e := range map[string]eval.Evaluator{
		"nothing to compare with": check.Equals(""),
		"the expected value":      check.EqualsJSON("{"),
		"missing closing ]":       check.Regex("[a"),
		"the schema is not valid": check.JSONSchema(`{"type":"strng"}`),
		"no URLLoader":            check.JSONSchema(`{"$ref":"file:///nowhere/schema.json"}`),
		`what is under "schema"`:  check.JSONSchema(`{"name":"a","strict":true,"schema":{"type":"object"}}`),
		`/items/properties/a/requried would be ignored; did you mean "required"?`: check.JSONSchema(`{"items":{"properties":{"a":{"requried":["b"]}}}}`),
		`put a field under "properties"`:                                          check.JSONSchema(`{"anyOf":[{"customer":{"type":"string"}}]}`),
		`did you mean "date-time"?`:                                               check.JSONSchema(`{"format":"datetime"}`),
		"does not have that keyword":                                              check.JSONSchema(`{"$schema":"http://json-schema.org/draft-07/schema#","prefixItems":[{}]}`),
		"nothing beside $ref":                                                     check.JSONSchema(`{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/definitions/a","minimum":1,"definitions":{"a":{}}}`),
		`no tool is named "delete_*"`:                                             check.ToolCalls(check.Tools{Forbidden: []string{"delete_*"}}),
		"not a path to one value":                                                 check.JSONPath("$.a[*]", ""),
		"tolerance is -1":                                                         check.Number(1, -1),
		"every length would pass":                                                 check.Length(check.Words, 0, math.MaxInt),
		"max_ms is NaN":                                                           check.Latency(math.NaN()),
		"has no expected_passages":                                                check.Recall(3),
		"write it as a list":                                                      check.Command("", "python3 check.py"),
	} {
		testkit.ErrorContains(t, e.Check(eval.Case{}), want)
		wantScore(t, grade(e, "1"), eval.Invalid)
	}
}

func TestAbsentIsNotZero(t *testing.T) {
	for _, e := range []eval.Evaluator{check.Latency(5), check.Cost(5)} {
		wantScore(t, grade(e, ""), eval.Invalid, "absent is not zero")
		wantScore(t, e.Evaluate(t.Context(), eval.Case{}, eval.Output{LatencyMS: new(5.0), CostUSD: new(5.0)}), eval.Pass)
		wantScore(t, e.Evaluate(t.Context(), eval.Case{}, eval.Output{LatencyMS: new(5.001), CostUSD: new(5.001)}), eval.Fail, "5.001")
	}
}

func TestRetrieval(t *testing.T) {
	c := eval.Case{ExpectedPassages: []string{"a", "b", "c"}}
	out := eval.Output{Passages: []eval.Passage{{ID: "x"}, {ID: "a"}, {ID: "a"}, {ID: "b"}}}
	for _, test := range []struct {
		e    eval.Evaluator
		want float64
	}{
		{check.Recall(0), 2.0 / 3}, {check.Recall(3), 1.0 / 3}, {check.Precision(0), 0.5}, {check.Precision(10), 0.2},
		{check.MRR(0), 0.5}, {check.MRR(1), 0}, {check.NDCG(2), 0.386853}, {check.NDCG(0), 0.498189},
	} {
		s := test.e.Evaluate(t.Context(), c, out)
		if math.Abs(s.Value-test.want) > 1e-6 || s.Verdict == eval.Invalid {
			t.Errorf("got %+v, want %v", s, test.want)
		}
		wantScore(t, test.e.Evaluate(t.Context(), c, eval.Output{}), eval.Fail, "it missed a, b, c")
	}
	wantScore(t, check.Recall(0).Evaluate(t.Context(), c, eval.Output{Passages: []eval.Passage{{Text: "a"}}}), eval.Invalid, "no id")
}

func TestCommand(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	for script, test := range map[string]struct {
		want      eval.Verdict
		reasoning string
	}{
		`grep -q '"answer":"$(x)"' && echo '{"score":1}'`: {eval.Pass, ""},
		`echo '{"score":0.7,"reasoning":"so-so"}'`:        {eval.Borderline, "so-so"},
		`echo '{"score":0.1,"verdict":"pass"}'`:           {eval.Pass, ""},
		`echo '{"score":1}'; echo it broke >&2; exit 3`:   {eval.Invalid, "exit status 3\nit broke"},
		`true`:                            {eval.Invalid, "want one JSON object"},
		`echo '{"score":5}'`:              {eval.Invalid, "not between 0 and 1"},
		`echo '{"score":1,"pass":false}'`: {eval.Invalid, "want one JSON object"},
	} {
		wantScore(t, grade(check.Command(t.TempDir(), "sh", "-c", script), "$(x)"), test.want, test.reasoning)
	}
	agg := check.CodeCommand("", "sh", "-c", `grep -q '"results":.{"name":"c0"' && echo '{"score":1}'`)
	wantScore(t, grade(check.Composite(agg, children("F")...), ""), eval.Pass)
}

func TestCites(t *testing.T) {
	c, out := eval.Case{ExpectedPassages: []string{"a", "b"}}, eval.Output{Citations: []string{"a", "x"}}
	wantScore(t, check.Cites("a").Evaluate(t.Context(), c, out), eval.Pass)
	wantScore(t, check.Cites().Evaluate(t.Context(), c, out), eval.Fail, `does not cite "b"`)
	wantScore(t, check.Cites().Evaluate(t.Context(), eval.Case{}, out), eval.Invalid, "nothing to cite")
}
