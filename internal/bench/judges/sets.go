package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

func label(good bool) string {
	if good {
		return "pass"
	}
	return "fail"
}

// mtrag returns the answers that have passages. One is good if the median of people's
// ratings of its faithfulness, from 1 to 4, is 3 or more.
func mtrag(dir string) (rows []row) {
	for n, q := range lines[struct {
		ID           string
		Conversation []struct{ Speaker, Text string }
		Passages     []object
		Answers      []struct {
			Answer string
			Human  struct{ Faithfulness map[string]float64 }
		}
	}](dir, "mtrag/rated.jsonl") {
		if len(q.Passages) == 0 {
			continue
		}
		last, history := len(q.Conversation)-1, []object{}
		for _, m := range q.Conversation[:last] {
			history = append(history, object{"role": strings.Replace(m.Speaker, "agent", "assistant", 1), "content": m.Text})
		}
		talk, _, _ := strings.Cut(q.ID, "<")
		for i, a := range q.Answers {
			ratings := slices.Sorted(maps.Values(a.Human.Faithfulness))
			median := (ratings[(len(ratings)-1)/2] + ratings[len(ratings)/2]) / 2
			rows = append(rows, row{talk, object{
				"id": fmt.Sprintf("q%d-%d", n, i), "label": label(median >= 3), "history": history, "input": q.Conversation[last].Text,
				"output": object{"answer": a.Answer, "passages": q.Passages},
			}})
		}
	}
	return rows
}

// positive returns the rows as cases that the dimension judge rates.
func positive(rows []row) (rated []row) {
	for _, r := range rows {
		r.fields = maps.Clone(r.fields)
		r.fields["category"] = "positive"
		rated = append(rated, r)
	}
	return rated
}

func summedits(dir string) (rows []row) {
	for _, s := range lines[struct{ ID, Document, Summary, Label string }](dir, "summedits/sample.jsonl") {
		rows = append(rows, row{s.Document, object{
			"id": s.ID, "label": s.Label, "input": "Summarise the document.",
			"output": object{"answer": s.Summary, "passages": []string{s.Document}},
		}})
	}
	return rows
}

func nq301(dir string) (rows []row) {
	for _, q := range lines[struct {
		ID, Question, Answer, Label string
		Gold                        []string
	}](dir, "nq301/rows.jsonl") {
		rows = append(rows, row{q.Question, object{"id": q.ID, "label": q.Label, "input": q.Question, "expected": q.Gold, "output": object{"answer": q.Answer}}})
	}
	return rows
}

// llmbar returns each pair's first output as the answer, to be compared with its second.
func llmbar(dir string) (rows []row) {
	for _, pair := range lines[struct {
		ID, Input string
		First     string `json:"output_1"`
		Second    string `json:"output_2"`
		Label     int
	}](dir, "llmbar/items.jsonl") {
		rows = append(rows, row{pair.Input, object{
			"id": pair.ID, "label": label(pair.Label == 1), "input": pair.Input, "expected": pair.Second, "output": object{"answer": pair.First},
		}})
	}
	return rows
}
