package grade

import (
	"encoding/json"
	"fmt"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
)

var agentRun = eval.Output{Answer: "Done.", Transcript: eval.Transcript{
	{Role: "user", Text: "Refund order 7."},
	{Role: "assistant", Calls: []eval.ToolCall{{ID: "call_1", Name: "refund", Args: json.RawMessage(`{"order": 7, "all": true}`)}}},
	{Role: "tool", Results: []eval.ToolResult{{ID: "call_1", Name: "refund", Content: "refunded"}}},
	{Role: "assistant", Text: "Done."},
}}

func TestAgentPrompt(t *testing.T) {
	script := judgefake.Script(judgefake.Offline())
	scenario := eval.Case{Goal: "Refund the order.", Criteria: []string{"It is refunded."}, Grading: eval.Grading{MaxMessages: 3}}
	if grade, err := AskAgentJudge(judge.WithModel(t.Context(), script), scenario, agentRun); err != nil || grade.Verdict != "pass" {
		t.Errorf("got %+v, %v", grade, err)
	}
	testkit.Prompts(t, "agent", script.Requests())
}

func TestTheWindowKeepsTheOpening(t *testing.T) {
	run := eval.Output{Transcript: eval.Transcript{{Role: "system", Text: "Never refund."}, {Role: "user", Text: "Refund order 7."}}}
	for i := range 6 {
		run.Transcript = append(run.Transcript, eval.Message{Role: "assistant", Text: fmt.Sprint("Step ", i+3)})
	}
	for ref, shown := range map[string]bool{"m0": false, "m1": true, "m2": true, "m3": false, "m6": false, "m7": true, "m8": true, "m9": false} {
		script := judgefake.Script(judgefake.Reply(`{"rationale": "So.", "evidence_refs": ["` + ref + `"], "verdict": "pass", "confidence": 1}`))
		grade, err := AskAgentJudge(judge.WithModel(t.Context(), script), eval.Case{Goal: "Refuse.", Grading: eval.Grading{MaxMessages: 2}}, run)
		if shown != (err == nil) || shown && grade.LeftOut != 4 {
			t.Errorf("%s: got %+v, %v", ref, grade, err)
		}
		material := script.Requests()[0].Messages[0].Content
		testkit.Contains(t, material, "Never refund.", "Refund order 7.", "Step 7")
		testkit.Lacks(t, material, "Step 3", "Step 6")
	}
}
