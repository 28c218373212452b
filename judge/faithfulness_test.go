package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
)

// verdicts returns a reply with these verdicts, numbered from 1.
func verdicts(each ...string) string {
	for i, v := range each {
		each[i] = fmt.Sprintf(`{"number": %d, "problem": "why", "verdict": %q}`, i+1, v)
	}
	return `{"reason": "on the whole", "sentences": [` + strings.Join(each, ",") + `]}`
}

func TestFaithfulnessCoversTheWholeAnswer(t *testing.T) {
	out := refundOutput
	out.Answer = "<think>Is it 90? No.</think>Hello! Refunds take 30 days. Shipping is free."
	for _, test := range []struct {
		reply     string
		want      eval.Verdict
		value     float64
		reasoning string
	}{
		{verdicts("harmless", "Supported", "supported"), eval.Pass, 1, "2 of 2 claims"},
		{verdicts("harmless", "supported", "unsupported"), eval.Fail, 0.5, `unsupported: "Shipping is free." (why)`},
		{verdicts("harmless", "harmless", "harmless"), eval.Pass, 1, "it claims nothing"},
		{verdicts("supported"), eval.Invalid, 0, `sentence 3, "Shipping is free.", is answered 0 times`},
		{verdicts("supported", "supported", "supported", "supported"), eval.Invalid, 0, "not one of the 3 asked"},
		{verdicts("supported", "supported", "fine"), eval.Invalid, 0, `the verdict on sentence 3 is "fine"`},
		{`{"reason": "All is well.", "claims": [{"quote": "never said", "supported": true}]}`, eval.Invalid, 0, "is answered 0 times"},
	} {
		s := evaluate(judge.Faithfulness(), judgefake.Reply(test.reply), refundCase, out)
		if testkit.Contains(t, s.Reasoning, test.reasoning); s.Verdict != test.want || s.Value != test.value {
			t.Errorf("%s: got %v and %v, want %v and %v", test.reply, s.Verdict, s.Value, test.want, test.value)
		}
	}
}

func TestFaithfulnessNeedsEvidence(t *testing.T) {
	result := func(content string) eval.Transcript {
		return eval.Transcript{{Role: "tool", Results: []eval.ToolResult{{Name: "order", Content: content}}}}
	}
	const answer = "The order ships on Monday."
	for name, test := range map[string]struct {
		history, transcript eval.Transcript
		want                eval.Verdict
	}{
		"none":                {nil, nil, eval.Invalid},
		"a tool result":       {nil, result(answer), eval.Pass},
		"an earlier result":   {result(answer), nil, eval.Pass},
		"another result":      {result("It was cancelled."), nil, eval.Fail},
		"only blank results":  {result(""), result(" \n"), eval.Invalid},
		"only an earlier say": {eval.Transcript{{Role: "assistant", Text: answer}}, nil, eval.Invalid},
	} {
		s := evaluate(judge.Faithfulness(), judgefake.Offline(), eval.Case{Input: "When?", History: test.history}, eval.Output{Answer: answer, Transcript: test.transcript})
		if s.Verdict != test.want {
			t.Errorf("%s: got %v (%s), want %v", name, s.Verdict, s.Reasoning, test.want)
		}
	}
}
