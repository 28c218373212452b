package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// One model's real answers are the baseline, and another's the change. The mock
// judge gives the median of the ratings that came with the data.
func TestPageOfRealAnswers(t *testing.T) {
	t.Parallel()
	type row struct {
		ID, Collection, Reference string
		Conversation              []struct{ Speaker, Text string }
		Passages                  []struct{ ID, Text string }
		Answers                   []struct {
			Answer string
			Human  map[string]map[string]float64
		}
	}
	rows := slices.DeleteFunc(testkit.RealRows[row](t, "mtrag/rated.jsonl"), func(r row) bool { return len(r.Passages) == 0 })
	p := newProject(t, files{"policy.yaml": `{score_range: [1, 4], fail_on_regression: significant, concurrency: 8,
  dimensions: [grounding, relevance, tone], gating_dimensions: [grounding, relevance], evidence_dimensions: [grounding],
  required_dimensions: {positive: [grounding, relevance, tone], adversarial: [], negative: []}}`}).with("ASSAY_JUDGE=openai:mock", "ASSAY_MODE=live")
	for model, flag := range []string{"--update-baseline", "--name=cases"} {
		p.write(files{"cases/mtrag.jsonl": jsonLines(t, rows, func(r row) any {
			var history []object
			for _, m := range r.Conversation[:len(r.Conversation)-1] {
				history = append(history, object{"role": strings.Replace(m.Speaker, "agent", "assistant", 1), "content": m.Text})
			}
			return object{
				"id": r.ID, "input": r.Conversation[len(history)].Text, "history": history, "category": "positive", "expected": r.Reference,
				"segment": strings.Split(r.Collection, "-")[2], "output": object{"answer": r.Answers[model+1].Answer, "passages": r.Passages},
			}
		})})
		live, _ := p.judgedBy(llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
			longest := rows[0].Answers[0]
			longest.Answer = ""
			for _, r := range rows { // find the answer under review: the longest of this model's that the prompt holds
				if a := r.Answers[model+1]; strings.Contains(req.Messages[0].Content, strings.TrimSpace(a.Answer)) && len(a.Answer) > len(longest.Answer) {
					longest = a
				}
			}
			scores, reasons := object{}, object{}
			for ours, theirs := range map[string]string{"grounding": "faithfulness", "relevance": "appropriateness", "tone": "naturalness"} {
				ratings := slices.Sorted(maps.Values(longest.Human[theirs]))
				scores[ours], reasons[ours] = ratings[len(ratings)/2], fmt.Sprint("The data set rates its ", theirs, " ", ratings, ".")
			}
			return judgefake.Reply(string(must(json.Marshal(object{"scores": scores, "reasons": reasons})))).Complete(ctx, req)
		}))
		p.write(files{fmt.Sprint("model-", model+1, ".json"): live.assay("run", "cases", flag).lacks("unmeasured").reportText()})
	}
	p.assay("compare", "model-1.json", "model-2.json", "-o", "compared.html").exits(0)
	t.Log(p.assay("report", "--format=markdown").exits(0, "broke", "grounding").out)
	p.browse("realanswers")
}

func TestPageOfRealRuns(t *testing.T) {
	t.Parallel()
	byTask := map[int][]tauRun{}
	for _, r := range testkit.RealRows[tauRun](t, "tau-airline/runs.jsonl") {
		byTask[r.Task] = append(byTask[r.Task], r)
	}
	p := newProject(t, files{"cases/tau.jsonl": jsonLines(t, slices.Sorted(maps.Keys(byTask)), func(task int) any {
		outputs, gold, about := []object{}, []object{}, byTask[task][0].Info.Task
		for _, r := range byTask[task] {
			outputs = append(outputs, object{"transcript": r.Traj})
		}
		for _, a := range about.Actions {
			gold = append(gold, object{"name": a.Name, "args": a.Kwargs})
		}
		return object{
			"id": fmt.Sprint("task-", task), "goal": about.Instruction, "criteria": []string{"The reservation is looked up."}, "evaluator": "hybrid", "outputs": outputs,
			"evaluators": []object{{"type": "tool_calls", "expected": gold, "forbidden": []string{"delete_user"}, "severity": "miss"}},
		}
	})})
	live, _ := p.with("ASSAY_JUDGE=openai:mock").judgedBy(judgefake.Reply(
		`{"verdict": "pass", "rationale": "This is a scripted grade. It points at one message.", "confidence": 0.9, "evidence_refs": ["m10"]}`))
	t.Log(live.assay("run", "cases", "--update", "-v").fails("pass^k", "flaky").out)
	p.browse("realruns")
}
