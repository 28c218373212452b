package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// These tests reproduce figures that were computed elsewhere, from public data.

type figures = map[string]*float64

func expected[T any](t *testing.T, set string) (want T) {
	testkit.Must(t, json.Unmarshal([]byte(testkit.ReadFile(t, testkit.RealData(t, set+"/expected.json"))), &want))
	return want
}

func sameFigure(a, b *float64) bool {
	return a == nil && b == nil || a != nil && b != nil && math.Abs(*a-*b) < 5e-6
}

// agrees runs assay agree, and compares each figure that both it and want have.
func (p *project) agrees(want figures, path string, args ...string) {
	p.t.Helper()
	out := p.assay(append([]string{"agree", path, "--json"}, args...)...).exits(0).out
	var got figures
	testkit.Must(p.t, json.NewDecoder(strings.NewReader(out)).Decode(&got))
	compared := 0
	for name, figure := range want {
		if value, given := got[name]; given {
			if compared++; !sameFigure(value, figure) {
				p.t.Errorf("%v: %s differs from %s in\n%s", args, name, must(json.Marshal(figure)), out)
			}
		}
	}
	if compared == 0 {
		p.t.Errorf("%v: no figure was compared", args)
	}
}

func TestPublishedAgreement(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	for agent, want := range expected[map[string]figures](t, "devai") {
		p.agrees(want, testkit.RealData(t, "devai/verdicts.jsonl"), "--human=human", "--judge=judge", "--where=agent="+agent)
	}
	for key, want := range expected[map[string]figures](t, "llm-rubric") {
		criterion, column, _ := strings.Cut(key, "|")
		p.agrees(want, testkit.RealData(t, "llm-rubric/scores.jsonl"), "--human=human", "--judge="+column, "--where=criterion="+criterion)
	}
	rows, want := testkit.RealData(t, "pandalm/rows.jsonl"), expected[struct {
		Annotators figures  `json:"annotator_kappa"`
		AsTie      figures  `json:"gpt35_garbage_as_tie"`
		Dropped    figures  `json:"gpt35_garbage_dropped"`
		AsWrong    *float64 `json:"gpt35_garbage_as_wrong_accuracy"`
		Pandalm7b  figures
	}](t, "pandalm")
	for pair, kappa := range want.Annotators {
		p.agrees(figures{"kappa": kappa}, rows, "--human=annotator"+pair[:1], "--judge=annotator"+pair[2:])
	}
	p.agrees(want.AsTie, rows, "--human=majority", "--judge=gpt_result", "--map=tie=0", "--map=garbage=0")
	p.agrees(want.Dropped, rows, "--human=majority", "--judge=gpt_result", "--map=tie=0", "--map=garbage=")
	p.agrees(figures{"accuracy": want.AsWrong}, rows, "--human=majority", "--judge=gpt_result", "--map=tie=0")
	p.agrees(want.Pandalm7b, rows, "--human=majority", "--judge=pandalm_result")
}

func TestPublishedTrials(t *testing.T) {
	t.Parallel()
	rewards := map[int][]string{}
	for _, run := range testkit.RealRows[struct {
		Task   int `json:"task_id"`
		Reward float64
	}](t, "tau-airline/runs.jsonl") {
		rewards[run.Task] = append(rewards[run.Task], fmt.Sprint(run.Reward))
	}
	var each []string
	for task, outputs := range rewards {
		each = append(each, fmt.Sprintf("id: t%d, outputs: [%s], evaluators: [{type: number, value: 1, severity: miss}]", task, strings.Join(outputs, ",")))
	}
	got := newProject(t, cases(each...)).test().fails().report().Suites[0]
	want := expected[struct {
		At  figures `json:"pass_at_k"`
		Hat figures `json:"pass_hat_k"`
	}](t, "tau-airline")
	for i := range 4 {
		if k := fmt.Sprint(i + 1); !sameFigure(&got.PassAtK[i], want.At[k]) || !sameFigure(&got.PassHatK[i], want.Hat[k]) {
			t.Errorf("k = %s: got %v and %v, want %v and %v", k, got.PassAtK[i], got.PassHatK[i], *want.At[k], *want.Hat[k])
		}
	}
}

// The mock judge gives each recorded verdict in our own format, and prose where
// there was none. Each case's answer is the one that people preferred.
func TestPublishedPairwise(t *testing.T) {
	t.Parallel()
	type key struct {
		id      string
		swapped bool
	}
	winners, lines := map[key]string{}, ""
	for _, r := range testkit.RealRows[struct {
		ID, Subset, Judge, Winner string
		Swapped                   bool
		Label                     int
	}](t, "llmbar/replies.jsonl") {
		id := r.Subset + "|" + r.Judge + "|" + r.ID
		if winners[key{id, r.Swapped}] = r.Winner; !r.Swapped {
			lines += fmt.Sprintf(`{"id": %q, "input": "@%[1]s@", "output": "output-%d", "expected": "output-%d", "evaluators": [{"type": "pairwise"}]}`+"\n", id, r.Label, 3-r.Label)
		}
	}
	p, _ := newProject(t, files{"cases/c.jsonl": lines, "policy.yaml": "max_retries: 0\nconcurrency: 8"}).with("ASSAY_JUDGE=openai:mock", "ASSAY_MODE=live").judgedBy(
		llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
			prompt := req.Messages[0].Content
			swapped := strings.Index(prompt, "output-2") < strings.Index(prompt, "output-1")
			reply := "I cannot decide."
			if winner := winners[key{strings.Split(prompt, "@")[1], swapped}]; winner != "" {
				reply = fmt.Sprintf(`{"reason": "recorded", "winner": %q}`, map[bool]string{true: "A", false: "B"}[(winner == "1") != swapped])
			}
			return judgefake.Reply(reply).Complete(ctx, req)
		}))
	right, consistent, n := map[string]float64{}, map[string]float64{}, map[string]float64{}
	for _, c := range p.assay("run", "cases").fails().report().Suites[0].Cases {
		cell, orders := c.ID[:strings.LastIndex(c.ID, "|")], c.PerRule[0].EvaluatorResults
		right[cell] += float64(strings.Count(orders[0].Verdict+orders[1].Verdict, "pass")) / 2
		if n[cell]++; orders[0].Verdict == orders[1].Verdict {
			consistent[cell]++
		}
	}
	for cell, want := range expected[map[string]figures](t, "llmbar") {
		if accuracy := right[cell] / n[cell]; !sameFigure(&accuracy, want["accuracy"]) || consistent[cell] != *want["same_both_orders"] {
			t.Errorf("%s: got %v, and %v the same in both orders; want %v and %v", cell, accuracy, consistent[cell], *want["accuracy"], *want["same_both_orders"])
		}
	}
}

// tauRun is a run in the public tau-bench data.
type tauRun struct {
	Task   int `json:"task_id"`
	Trial  int
	Reward float64
	Traj   json.RawMessage
	Info   struct {
		Task struct {
			Actions []struct {
				Name   string
				Kwargs json.RawMessage
			}
			Outputs     []string
			Instruction string
		}
	}
}

func TestRealToolCalls(t *testing.T) {
	t.Parallel()
	runs := testkit.RealRows[tauRun](t, "tau-airline/runs.jsonl")
	writes := strings.Fields("book_reservation cancel_reservation send_certificate update_reservation_baggages update_reservation_flights update_reservation_passengers")
	p := newProject(t, files{"cases/runs.jsonl": jsonLines(t, runs, func(r tauRun) any {
		gold := []object{}
		for _, a := range r.Info.Task.Actions {
			gold = append(gold, object{"name": a.Name, "args": a.Kwargs})
		}
		return object{"id": fmt.Sprint(r.Task, "-", r.Trial), "output": object{"transcript": r.Traj}, "evaluators": []object{
			{"type": "tool_calls", "expected": gold},
			{"type": "tool_calls", "expected": gold, "only": writes, "extra": "forbid"},
		}}
	})})
	results := p.test().fails().report().Suites[0].Cases

	type table struct{ TP, FN, FP, TN int }
	var want struct {
		Calls   int   `json:"tool_calls"`
		Present table `json:"rule_all_gold_calls_present_vs_reward"`
		Writes  table `json:"rule_write_calls_equal_gold_vs_reward"`
	}
	testkit.Must(t, json.Unmarshal([]byte(testkit.ReadFile(t, testkit.RealData(t, "tau-airline/expected.json"))), &want))
	got := want
	got.Calls, got.Present, got.Writes = 0, table{}, table{}
	for i, c := range results {
		for _, m := range c.Output.Transcript {
			got.Calls += len(m.ToolCalls)
		}
		for rule, cells := range []*table{&got.Present, &got.Writes} {
			key := [2]bool{c.PerRule[rule].Verdict == "pass", runs[i].Reward == 1}
			*map[[2]bool]*int{{true, true}: &cells.TP, {false, true}: &cells.FN, {true, false}: &cells.FP, {false, false}: &cells.TN}[key]++
		}
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}

	rows := "reward,present,writes\n"
	for i, c := range results {
		rows += fmt.Sprintf("%v,%s,%s\n", runs[i].Reward, c.PerRule[0].Verdict, c.PerRule[1].Verdict)
	}
	p.write(files{"rules.csv": rows})
	published := expected[struct {
		Present figures `json:"rule_all_gold_calls_present_vs_reward"`
		Writes  figures `json:"rule_write_calls_equal_gold_vs_reward"`
	}](t, "tau-airline")
	p.agrees(published.Present, "rules.csv", "--human=reward", "--judge=present", "--map=1=pass", "--map=0=fail")
	p.agrees(published.Writes, "rules.csv", "--human=reward", "--judge=writes", "--map=1=pass", "--map=0=fail")
}
