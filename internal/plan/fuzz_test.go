package plan

import (
	"strings"
	"testing"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
)

// Any file either loads, or is refused by name. The input's first byte picks its format.
func FuzzCaseFile(f *testing.F) {
	names := []string{"c.yaml", "c.json", "c.jsonl", "c.csv", "c.md", "policy.yaml"}
	testkit.Fuzz(f, func(t *testing.T, input string) {
		if input == "" {
			return
		}
		name := names[int(input[0])%len(names)]
		files := testkit.Files{name: input[1:]}
		if name == "policy.yaml" {
			files["c.yaml"] = "- {output: a, rubric: {mustMention: a}}"
		}
		s, err := Load(settings.Run{Mode: replay.Replay}, files.Dir(t), settings.Code{Dataset: "."}, Options{})
		if err == nil && len(s.Cases) == 0 {
			t.Fatal("it loaded no case, and no error")
		}
		if err != nil && !strings.Contains(err.Error(), name) && !strings.Contains(err.Error(), "no case files") && !strings.Contains(err.Error(), "the policy's") {
			t.Fatalf("the error does not name the file: %v", err)
		}
	},
		"\x00judge: [{model: fake:offline, samples: 3}]\npolicy: {min_kappa: 0.5}\ntrials: {count: 2, pass: any}\ncases:\n- &a {id: a, category: positive, outputs: [x, {answer: y, passages: [z]}]}\n"+
			"- <<: *a\n  id: b\n  evaluators:\n  - {type: composite, aggregator: {type: threshold, threshold: 0.5}, evaluators: [{type: regex, value: a+}, {type: json_path, path: '$.a[0]', value: 1}]}\n",
		"\x01"+`{"cases": [{"input": "q", "turns": [], "output": {"tool_calls": [{"name": "f", "args": {"a": 1}}]}, "evaluators": [{"type": "tool_calls", "expected": ["f"]}, {"type": "json_schema", "schema": {"type": "object"}}]}]}`,
		"\x02"+`{"id": "a", "output": "x", "rubric": {"mustMention": ["x"]}}`+"\n\n"+`{"query": "q", "output": {"transcript": [{"role": "user", "content": "a"}]}, "evaluators": [{"type": "length", "max": 3}]}`,
		"\x03Title\r\nID;Input;Answer;Must Mention;Latency MS\r\na;\"q\n\"\"r\"\"\";x;\"[\"\"x\"\"]\";1,5\r\n",
		"\x04---\njudge: fake:offline\nevaluator: agent\noutput: x\n---\n# Title\n## Goal\nDo it.\n## Criteria\n- [ ] one\n- two\n",
		"\x05pass_rate: 0.5\nscore_range: [0, 10]\nfloors: {tags: {a: 1}}\nrequest_timeout: 3s\nprices: {m: {input: 1, output: 2}}\ndecline_patterns: ['^no']\n")
}
