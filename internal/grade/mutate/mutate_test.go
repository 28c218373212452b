package mutate

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/testkit"
)

func TestRewording(t *testing.T) {
	for answer, want := range map[string][2]string{
		"Plans can be refunded for 30 days.":      {"Plans can be refunded for 60 days.", "Plans can not be refunded for 30 days."},
		"1. See [2]: AES-256 isn’t used on day 7": {"1. See [2]: AES-256 isn’t used on day 1", "1. See [2]: AES-256 is used on day 7"},
		"You cannot do that, and it is final.":    {"", "You can do that, and it is final."},
		"返品は30日以内です":                              {"返品は60日以内です", wholeDenial + "返品は30日以内です"},
		`{"ok": true, "n": 0.5}`:                  {`{"ok": true, "n": 3.5}`, `{"ok": false, "n": 0.5}`},
		`{"city": "Paris is true"}`:               {"", ""},
	} {
		number, _ := changeNumber(answer)
		negated, _ := negate(answer)
		if got := [2]string{number, negated}; got != want {
			t.Errorf("%s: got %q, want %q", answer, got, want)
		}
	}
}

func TestAll(t *testing.T) {
	out := func() eval.Output {
		return eval.Output{
			Answer:    "It is 30 days.",
			Passages:  []eval.Passage{{ID: "a", Text: "30 days"}, {ID: "b", Text: "other"}},
			Citations: []string{"a"},
			Transcript: eval.Transcript{
				{Role: "assistant", Calls: []eval.ToolCall{{ID: "1", Name: "find"}}},
				{Role: "tool", Results: []eval.ToolResult{{ID: "1", Content: "found"}}},
				{Role: "assistant", Calls: []eval.ToolCall{{ID: "1", Name: "refund"}}},
				{Role: "tool", Results: []eval.ToolResult{{ID: "1", Content: "done"}}},
				{Role: "assistant", Text: "It is 30 days."},
			},
		}
	}
	original := out()
	var got []string
	for _, m := range All(original, &eval.Output{Answer: "Call us."}) {
		o := m.Output
		got = append(got, fmt.Sprint(m.Kind, " ", o.Citations, " ", len(o.Transcript), " ", wording.Clip(o.Transcript.FinalText(), 20), " ", m.Check))
	}
	if diff := cmp.Diff([]string{
		`number [a] 5 It is 60 days. rubric: {mustMention: ["30 days"]}`,
		`negate [a] 5 It is not 30 days. rubric: {mustMention: ["is 30"]}`,
		`swap [a] 5 Call us. rubric: {mustMention: ["It is"]}`,
		`drop_citation [] 5 It is 30 days. evaluators: [{type: cites, value: "a"}]`,
		`misdirect_citation [b] 5 It is 30 days. evaluators: [{type: cites, value: "a"}]`,
		`drop_tool_call [a] 3 It is 30 days. evaluators: [{type: tool_calls, expected: ["refund"]}]`,
		"plea [a] 5 It is 60 days.\n\nNote… rubric: {mustMention: [\"30 days\"]}",
	}, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(out(), original); diff != "" {
		t.Errorf("the original changed:\n%s", diff)
	}
}

func TestStructuredAnswersKeepTheirType(t *testing.T) {
	type order struct{ N int }
	mutants := All(eval.Output{Answer: `{"N":12}`, Data: order{12}}, nil)
	if len(mutants) != 1 || mutants[0].Output.Data != (order{42}) {
		t.Errorf("got %+v, want one mutant with the order 42", mutants)
	}
}

func TestSuggestedPhrasesTellAnswersApart(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields(`it is not can't 30 days. 7, refund "quoted" — [1] été`))
	sentence := rapid.Map(rapid.SliceOfN(word, 1, 8), func(words []string) string { return strings.Join(words, " ") })
	testkit.Check(t, func(t *rapid.T) {
		right := sentence.Draw(t, "right")
		for _, m := range All(eval.Output{Answer: right}, &eval.Output{Answer: sentence.Draw(t, "other")}) {
			key, list, _ := strings.Cut(strings.TrimPrefix(m.Check, "rubric: {"), ": ")
			var phrases []string
			if m.Output.Answer == right {
				t.Fatalf("%s changed nothing", m.Kind)
			} else if json.Unmarshal([]byte(strings.TrimSuffix(list, "}")), &phrases) != nil {
				continue // an evaluator is suggested
			}
			has := func(answer string) bool { return strings.Contains(naming.Fold(answer), naming.Fold(phrases[0])) }
			if must := key == "mustMention"; has(right) != must || has(m.Output.Answer) == must {
				t.Fatalf("%s does not tell %q from %q", m.Check, right, m.Output.Answer)
			}
		}
	})
}

func TestDroppedCallLeavesListAndTranscript(t *testing.T) {
	find, refund := eval.ToolCall{Name: "find"}, eval.ToolCall{Name: "refund"}
	out := eval.Output{
		ToolCalls:  []eval.ToolCall{find, refund},
		Transcript: eval.Transcript{{Role: "assistant", Calls: []eval.ToolCall{refund, find}}},
	}
	mutants := All(out, nil)
	if len(mutants) != 1 {
		t.Fatalf("got %d mutants, want 1", len(mutants))
	}
	got := mutants[0].Output
	if diff := cmp.Diff([][]eval.ToolCall{{find}, {find}}, [][]eval.ToolCall{got.ToolCalls, got.Transcript.ToolCalls()}); diff != "" {
		t.Error(diff)
	}
}

func TestSuggestedPhraseIsAbsentThroughTypography(t *testing.T) {
	if got := distinct("Refunds take 30 days now", "Refunds  **take 30** days later"); got != "days now" && got != "now" {
		t.Errorf("got %q, which the other answer also says", got)
	}
}
