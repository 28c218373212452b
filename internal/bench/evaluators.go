package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"time"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
)

// An input is an output of a given size, in each form that evaluators take.
type input struct {
	prose, json string
	run         eval.Transcript
	calls       []eval.ToolCall
	ids         []string
	passages    []eval.Passage
}

// newInput returns an input with n KB of text, n tool calls and n passages.
func (b *bench) newInput(n int) (in input) {
	r := rand.New(rand.NewPCG(b.seed, 0))
	in.prose = prose(r, n*1000) + " 42"
	var items []object
	for i := range n {
		id := fmt.Sprint("p", i)
		call := eval.ToolCall{Name: "get", Args: must(json.Marshal(object{"kind": "order", "id": i}))}
		in.calls, in.ids, in.passages = append(in.calls, call), append(in.ids, id), append(in.passages, eval.Passage{ID: id, Text: "text"})
		in.run = append(in.run, eval.Message{Role: "assistant", Calls: []eval.ToolCall{call}}, eval.Message{Role: "tool", Results: []eval.ToolResult{{Content: "ok"}}})
		for range 10 {
			items = append(items, object{"n": i, "text": prose(r, 80)})
		}
	}
	in.json = string(must(json.Marshal(items)))
	return in
}

type timed struct {
	name   string
	e      eval.Evaluator
	answer string
	reply  string // the judge's scripted reply
}

func (in input) evaluators() []timed {
	const score = `{"reason":"fine","score":1}`
	edited := "x" + in.prose[1:len(in.prose)/2] + "y" + in.prose[len(in.prose)/2:]
	loose := make([]eval.ToolCall, len(in.calls))
	for i := range loose {
		loose[i] = eval.ToolCall{Name: "get", Args: json.RawMessage(`{"kind":"order"}`)}
	}
	agent := eval.Evaluator{Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		_, err := grade.AskAgentJudge(ctx, c, out)
		return eval.Passed("graded"), err
	}}
	return []timed{
		{"contains", check.Contains("ABSENT"), in.prose, ""},
		{"contains, ignoring case", check.Contains("ABSENT TEXT", check.IgnoreCase), in.prose, ""},
		{"contains_all, not ASCII", check.ContainsAll([]string{"é", "ß"}, check.IgnoreCase), in.prose + "é", ""},
		{"starts_with", check.StartsWith("ABSENT"), in.prose, ""},
		{"regex", check.Regex(`\b\d{16}\b`), in.prose, ""},
		{"equals, with a diff", check.Equals(strings.ReplaceAll(edited, ". ", "\n")), strings.ReplaceAll(in.prose, ". ", "\n"), ""},
		{"edit_distance", check.EditDistance(edited, 50), in.prose, ""},
		{"length", check.Length(check.Words, 1, 5), in.prose, ""},
		{"number", check.Number(42, 0), in.prose, ""},
		{"is_json", check.IsJSON(), in.json, ""},
		{"equals as JSON, with a diff", check.EqualsJSON(strings.Replace(in.json, `"n":0`, `"n":1`, 1)), in.json, ""},
		{"json_schema", check.JSONSchema(`{"items":{"required":["n"],"properties":{"n":{"type":"integer"}}}}`), in.json, ""},
		{"json_path", check.JSONPath("$[-1].n", "0"), in.json, ""},
		{"recall", check.Recall(0), "", ""},
		{"precision", check.Precision(0), "", ""},
		{"mrr", check.MRR(0), "", ""},
		{"ndcg", check.NDCG(0), "", ""},
		{"latency and cost, as a composite", check.Composite(nil, check.Latency(1), check.Cost(1)), "", ""},
		{"tool_calls, exact and in order", check.ToolCalls(check.Tools{Expected: in.calls, InOrder: true, NoExtra: true}), "", ""},
		{"tool_calls, any fits any", check.ToolCalls(check.Tools{Expected: append(loose, loose...), Args: check.SubsetArgs}), "", ""},
		{"command", check.Command("", "sh", "-c", `cat >/dev/null; echo '{"score":1}'`), in.prose, ""},
		{"llm_judge", judge.Prompt("Good?"), in.prose, score},
		{"correctness", judge.Correctness(), in.prose, score},
		{"rubric", judge.Rubric("Good."), in.prose, `{"criteria":[{"number":1,"met":true}]}`},
		{"faithfulness", judge.Faithfulness(), in.prose, allSupported(in.prose)},
		{"pairwise", judge.Pairwise("", ""), in.prose, `{"winner":"tie"}`},
		{"agent", agent, "", `{"verdict":"pass","rationale":"Fine.","confidence":1,"evidence_refs":[]}`},
	}
}

// evaluators times each evaluator in this process, with an instant judge.
func (b *bench) evaluators() {
	row("KB of text, tool calls and passages:", 1, 100, 1000, "1000 against 100")
	var names []string
	times := map[string][]any{}
	for _, n := range []int{1, 100, 1000} {
		in := b.newInput(n)
		c := eval.Case{Goal: "Finish.", Expected: "42", ExpectedPassages: in.ids}
		for _, t := range in.evaluators() {
			ctx := judge.WithModel(context.Background(), judgefake.Reply(t.reply))
			out := eval.Output{Answer: t.answer, Transcript: in.run, Passages: in.passages, LatencyMS: new(1.0), CostUSD: new(1.0)}
			if n == 1 {
				names = append(names, t.name)
			}
			times[t.name] = append(times[t.name], perCall(func() {
				if s := t.e.Evaluate(ctx, c, out); s.Verdict == eval.Invalid {
					log.Panicf("%s: %s", t.name, s.Reasoning)
				}
			}))
		}
	}
	for _, name := range names {
		t := times[name]
		row(name, append(t, fmt.Sprintf("%.1fx", float64(t[2].(time.Duration))/float64(t[1].(time.Duration))))...)
	}
}

// perCall returns the mean time of f, to three figures or so.
func perCall(f func()) time.Duration {
	calls, start := 0, time.Now()
	for ; calls < 3 || time.Since(start) < 100*time.Millisecond; calls++ {
		f()
	}
	mean, unit := time.Since(start)/time.Duration(calls), time.Duration(1)
	for unit*1000 < mean {
		unit *= 10
	}
	return mean.Round(unit)
}

// allSupported returns a judge's reply that supports each sentence of answer.
func allSupported(answer string) string {
	var entries []string
	for i := range prompt.Sentences(answer) {
		entries = append(entries, fmt.Sprintf(`{"number":%d,"verdict":"supported"}`, i+1))
	}
	return `{"sentences":[` + strings.Join(entries, ",") + `]}`
}
