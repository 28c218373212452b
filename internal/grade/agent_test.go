package grade

import (
	"encoding/json"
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
