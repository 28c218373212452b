package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

const scenario = `goal: Book it., criteria: [It is booked.], output: {transcript: [{role: user, content: Book it.}, {role: assistant, content: right}]}`

func graded(verdict string, confidence float64, ref string) llm.Model {
	return judgefake.Reply(fmt.Sprintf(`{"verdict":%q,"confidence":%v,"rationale":"One reason. Another.","evidence_refs":[%q]}`, verdict, confidence, ref))
}

func TestShippedGradesReplay(t *testing.T) {
	t.Parallel()
	shipped := testkit.ReadDir(t, filepath.Join(repoRoot(t), "examples", "grades"))
	given := files{"cases/grades.yaml": shipped["datasets/grades.yaml"]}
	for name, content := range shipped {
		if strings.HasPrefix(name, "golden/") {
			given[name] = content
		}
	}
	for verdict, outcomes := range map[string][2]string{"pass": {"pass", "pass"}, "partial": {"miss", "pass"}, "fail": {"miss", "miss"}} {
		id := "agent-grade-" + verdict
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, given).with("APP_NAME=TestGrades")
			r := p.test("-run=TestSuite/" + id).outcomes(id + "=" + outcomes[0])
			grade := r.report().Suites[0].Cases[0].Agent
			if grade == nil || grade.Verdict != verdict || grade.Rationale == "" {
				t.Fatalf("the grade is %+v, want %s", grade, verdict)
			}
			testkit.Contains(t, r.out, "1 replayed, 0 live", grade.Rationale)

			// The same recording serves the hybrid mode.
			p.write(files{"cases/grades.yaml": "evaluators: [{type: tool_calls, max_steps: 5}]\n" + given["cases/grades.yaml"]})
			p.test("-run=TestSuite/"+id, "-evaluator=hybrid").outcomes(id + "=" + outcomes[1])
		})
	}
}

func TestAgentModes(t *testing.T) {
	t.Parallel()
	const passing, failing = "evaluators: [{type: contains, value: right}]", "evaluators: [{type: contains, value: absent}]"
	for name, test := range map[string]struct {
		keys     string
		judge    llm.Model
		want     string
		requests int
	}{
		"rule is the default":        {passing, nil, "pass", 0},
		"agent, rules only reported": {"evaluator: agent, " + failing, graded("pass", 0.1, "m2"), "pass", 1},
		"agent, partial":             {"evaluator: agent", graded("Partial", 0.9, "m2"), "miss", 1},
		"agent, the rubric gates":    {"evaluator: agent, rubric: {mustMention: [absent]}", nil, "mechanical", 0},
		"agent, passable":            {"evaluator: agent", graded("passable", 0.9, "m2"), "invalid", 2},
		"agent, no such message":     {"evaluator: agent", graded("pass", 0.9, "m3"), "invalid", 2},
		"agent, a message not shown": {"evaluator: {type: agent, max_messages: 1}", graded("pass", 0.9, "m1"), "invalid", 2},
		"hybrid, rules fail":         {"evaluator: hybrid, " + failing, nil, "mechanical", 0},
		"hybrid, a soft rule fails":  {"evaluator: hybrid, evaluators: [{type: contains, value: absent, severity: miss}]", nil, "miss", 0},
		"hybrid, fail at 0.8":        {"evaluator: hybrid, " + passing, graded("fail", 0.8, "m2"), "pass", 1},
		"hybrid, fail at 0.81":       {"evaluator: hybrid, " + passing, graded("fail", 0.81, "m2"), "miss", 1},
		"hybrid, partial":            {"evaluator: hybrid, " + passing, graded("partial", 1, "m2"), "pass", 1},
		"hybrid, unusable":           {"evaluator: hybrid, " + passing, graded("pass", 7, "m2"), "invalid", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, script := newProject(t, cases("id: a, "+scenario+", "+test.keys)).judgedBy(test.judge)
			p.test("-update").outcomes("a=" + test.want)
			wantRequests(t, script, test.requests)
		})
	}
}

func TestEvaluatorFlag(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, cases("id: a, evaluator: hybrid, "+scenario+", "+checked, "id: plain, "+checked)).judgedBy(graded("pass", 0.9, "m2"))
	c := p.test("-update").passes("pass, with confidence 0.9: One reason. Another. [m2]").report().Suites[0].Cases[0]
	if len(c.PerRule) != 1 || c.Agent == nil || c.Agent.Confidence != 0.9 {
		t.Errorf("got %+v, want both the rule and the grade", c)
	}
	recorded := p.golden()
	p.test("-update", "-evaluator=rule").passes("0 replayed", "in the rule mode").lacks("One reason")
	p.wantGolden(recorded)
	p.with("ASSAY_EVALUATOR=agent").test().passes("1 replayed")
	p.test("-evaluator=model").fails(`"model" is not one of [rule agent hybrid]`)

	p.write(cases("id: a, evaluator: hybrid, " + scenario))
	p.test().fails("nothing gates it")
	p.write(cases("id: a, evaluator: agent, " + checked))
	p.test().fails("needs a goal or criteria")
}

func TestLongRunIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	messages := strings.Repeat("{role: user, content: go}, {role: assistant, content: done}, ", 30)
	p, script := newProject(t, cases("id: a, evaluator: agent, goal: Finish., output: {transcript: ["+messages+"]}")).judgedBy(graded("pass", 1, "m11"))
	p.test("-update").passes("the first 10 messages left out")
	req := script.Requests()[0]
	testkit.Contains(t, req.System+req.Messages[0].Content, "The first 10 of the run's 60 messages are left out", "message m11,", "message m60,")
	testkit.Lacks(t, req.Messages[0].Content, "message m10,")
	testkit.Contains(t, p.reportText(), `"messages_left_out":10`)
}

func TestTurns(t *testing.T) {
	t.Parallel()
	const turns = "metadata: {do: recap}, turns: [one, {input: two, rubric: {mustMention: [%s]}}]"
	p, script := newProject(t, cases(
		"id: remembers, "+fmt.Sprintf(turns, "user one")+", "+judged,
		"id: turn-fails, "+fmt.Sprintf(turns, "absent"),
		"id: whole-fails, "+fmt.Sprintf(turns, "two")+", rubric: {mustNotMention: [heard one]}",
	)).judgedBy(byAnswer)
	p.test("-update").fails(`turn 2: mustMention: the answer lacks "absent"`).outcomes("remembers=pass", "turn-fails=mechanical", "whole-fails=mechanical")
	testkit.Contains(t, script.Requests()[0].Messages[0].Content, "message m4, assistant\">\nheard two after user one")
}

func TestCompositesInADataset(t *testing.T) {
	t.Parallel()
	const (
		good, bad, judge = "{type: contains, value: bad}", "{type: contains, value: absent}", "{name: wise, type: llm_judge, prompt: Good}"
		half             = "output: bad, evaluators: [{name: gate, type: composite, aggregator: {type: threshold, threshold: 0.6}, evaluators: [%s]}]"
	)
	p, _ := newProject(t, cases(
		"id: holds, "+fmt.Sprintf(half, good+","+good+","+judge),
		"id: judges-fault, "+fmt.Sprintf(half, good+","+bad+","+judge),
		"id: checks-fault, "+fmt.Sprintf(half, bad+","+bad+","+judge),
		"id: absent-cost, "+fmt.Sprintf(half, good+","+good+",{type: cost, max_usd: 1}"),
		"id: negated, output: bad, evaluators: [{type: llm_judge, prompt: Good, not: true}]",
		"id: by-model, output: bad, evaluators: [{type: composite, aggregator: llm_judge, evaluators: ["+good+", {type: latency, max_ms: 9000}]}]",
	)).judgedBy(byAnswer)
	want := strings.Fields("holds=pass judges-fault=miss checks-fault=mechanical absent-cost=invalid negated=pass by-model=miss")
	p.test("-update").outcomes(want...)
	r := p.test().fails("gate: 1 of 3 passed: 0.33 is below the threshold of 0.6", "|   wise: scored 0", "absent is not zero").outcomes(want...)
	if children := r.report().Suites[0].Cases[0].PerRule[0].EvaluatorResults; len(children) != 3 {
		t.Errorf("the report has the children %+v, want 3", children)
	}
	p, _ = p.judgedBy(judgefake.Fault(llm.Rejected))
	p.with("ASSAY_MODE=live").test("-run=/negated").fails().outcomes("negated=invalid")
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

type object = map[string]any

func jsonLines[T any](t *testing.T, rows []T, each func(T) any) string {
	var b strings.Builder
	for _, row := range rows {
		testkit.Must(t, json.NewEncoder(&b).Encode(each(row)))
	}
	return b.String()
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
