package dataset

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

func load(t *testing.T, name, content string) ([]eval.Case, error) {
	t.Helper()
	set, err := Load(testkit.Files{name: content}.Dir(t), name, Options{})
	if err != nil {
		return nil, err
	}
	return plain(set), nil
}

func plain(set *Set) (cases []eval.Case) {
	for _, c := range set.Cases {
		cases = append(cases, c.Case)
	}
	return cases
}

func wantCases(t *testing.T, name, content string, want ...eval.Case) {
	t.Helper()
	got, err := load(t, name, content)
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(eval.Case{}, "Evaluators")); err != nil || diff != "" {
		t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
	}
}

func TestFormatsAgree(t *testing.T) {
	want := eval.Case{
		ID: "007", Input: "1.10", Category: eval.Negative, Critical: true, Expected: "2025-03-01",
		Rubric: eval.Rubric{MustMention: []string{"no"}, ShouldAnswer: new(false)}, Output: &eval.Output{Answer: "a\nb"},
	}
	const (
		yaml = "- id: 007\n  query: 1.10\n  Category: Negative\n  critical: Yes\n  expected: 2025-03-01\n" +
			"  rubric: {Must Mention: no, should-answer: FALSE}\n  output: |-\n    a\n    b\n"
		object = `{"id":"007","INPUT":1.10,"category":"negative","critical":true,"expected":"2025-03-01","segment":null,` +
			`"rubric":{"must_mention":["no"],"shouldAnswer":false},"output":{"answer":"a\nb"}}`
	)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(object + "\r\n")
	testkit.Must(t, err)
	for name, content := range map[string]string{
		"a.yaml":      yaml,
		"crlf.YML":    "\ufeff" + strings.ReplaceAll(yaml, "\n", "\r\n"),
		"docs.yaml":   "---\n# nothing\n---\n" + yaml + "---\n",
		"header.json": `{"name": "x", "version": 1.0, "cases": [` + object + `]}`,
		"list.json":   "\ufeff[" + object + "]",
		"a.jsonl":     "\n" + object + "\r\n\r\n",
		"utf16.jsonl": utf16,
	} {
		wantCases(t, name, content, want)
	}
}

func TestAnchorsAndStructuredText(t *testing.T) {
	wantCases(t, "a.yaml", `
- &base {id: a, segment: s, metadata: {n: 1.50, list: [x, 010]}}
- <<: *base
  id: b
  output: {answer: {z: .5, a: [true, ~]}}`,
		eval.Case{ID: "a", Segment: "s", Metadata: map[string]string{"n": "1.50", "list": `["x","010"]`}},
		eval.Case{
			ID: "b", Segment: "s", Metadata: map[string]string{"n": "1.50", "list": `["x","010"]`},
			Output: &eval.Output{Answer: `{"z":0.5,"a":[true,null]}`},
		})
}

func TestKeysThatHoldAnchors(t *testing.T) {
	wantCases(t, "a.yaml", `
shared: {description: For all., used: &a [x], unused: &b [y], more: {deeper: &c z}}
---
- {id: a, tags: *a, expected: #TODO
  }`, eval.Case{ID: "a", Tags: []string{"x"}})
}

func TestQuestionsNeedNoQuotes(t *testing.T) {
	wantCases(t, "a.yaml", `- {id: "a?", query: Why?? Really?, metadata: {who?: me}}`,
		eval.Case{ID: "a?", Input: "Why?? Really?", Metadata: map[string]string{"who?": "me"}})
}

func TestMarkdown(t *testing.T) {
	const page = "---\njudge: openai:x\nevaluator: agent\n---\n# A title\n\n## Goal\nBook it.\n```\n# not a heading\n```\n\n## Criteria:\n- One,\n  continued.\n2. [x] Two.\n"
	want := eval.Case{
		ID: "book", Description: "A title", Goal: "Book it.\n```\n# not a heading\n```",
		Criteria: []string{"One, continued.", "Two."}, Grading: eval.Grading{Mode: eval.Agent},
	}
	wantCases(t, "book.md", page, want)
	wantCases(t, "book.MD", "\ufeff"+strings.ReplaceAll(page, "\n", "\r\n"), want)
	const merge = "Mend it:\n````\n```\n<<<<<<< HEAD\n**Goal**\n---\ncritical: true\n````"
	wantCases(t, "code.md", "## Goal\n"+merge, eval.Case{ID: "code", Goal: merge})
	wantCases(t, "bare.md", "---\n---\nBook it.", eval.Case{ID: "bare", Goal: "Book it."})
}

func TestLongLineDropsNothing(t *testing.T) {
	long := strings.Repeat("x", 2<<20)
	wantCases(t, "a.jsonl", `{"id":"a","input":"`+long+`"}`+"\n"+`{"id":"b"}`, eval.Case{ID: "a", Input: long}, eval.Case{ID: "b"})
}

func TestAnyTextSurvives(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		want := eval.Case{ID: rapid.String().Draw(rt, "id"), Tags: []string{rapid.String().Draw(rt, "tag")}}
		line, _ := json.Marshal(map[string]any{"id": want.ID, "tags": want.Tags})
		wantCases(t, "a.jsonl", string(line), want)
		wantCases(t, "a.yaml", fmt.Sprintf("- id: %+q\n  tags: %+q", want.ID, want.Tags), want)
	})
}

func TestMistakes(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, test := range []struct{ name, content, want string }{
		{"a.jsonl", "{\"id\":\"a\"}\n\n{\"rubric\":{\"mustNotMenton\":[]}}", `a.jsonl:3: unknown key "mustNotMenton"; did you mean "mustNotMention"?`},
		{"a.jsonl", "{\"id\":\"a\"}\n{\"id\":\n", "a.jsonl:2: not valid JSON: it ends too early"},
		{"a.json", "[\n{\"id\":\"a\",\n\"id\":\"b\"}]", `a.json:3: not valid JSON: the key "id" is given twice`},
		{"a.json", "[{\"id\":\"a\"},\n{\"critical\":\"maybe\"}]", `a.json:2: critical: want true or false, not "maybe"`},
		{"a.json", "{\"id\":\"a\"}\n{\"id\":\"b\"}", "as in a .jsonl file"},
		{"a.json", strings.Repeat("[", 5000), "levels deep"},
		{"a.yaml", "- id: a\n  mustMention: [x]", `a.yaml:2: unknown key "mustMention"; it belongs under "rubric"`},
		{"a.yaml", "- id: a\n  query: x\n  input: y", `a.yaml:3: "input" repeats the key "input"`},
		{"a.yaml", "- id: a\n  query: x\n  id: b", `a.yaml:3: the key "id" is given twice`},
		{"a.yaml", "- id: a\n  category: postive", `a.yaml:2: category: "postive" is not one of [positive negative adversarial]`},
		{"a.yaml", "- id: a\n  query: order #42", `a.yaml:2: query: YAML drops the text from " #" on`},
		{"a.yaml", "- id: a\n  query: !urgent help", "a.yaml:2: YAML takes !urgent for a tag"},
		{"a.yaml", "- id: a\n  tags: [x, null]", "a.yaml:2: tags: item 2 is empty"},
		{"a.yaml", "- id: a\n  tags:\n    - Note: this", "a.yaml:3: want text, not a mapping"},
		{"a.yaml", "- id: a\n- {id: b, query: See [1]}\n- id: c", "a.yaml:2: not valid YAML: did not find expected ',' or '}'; inside { } or [ ], put text that holds any of ,"},
		{"a.yaml", "- id: a\n  query: x\n  segment: y\n critical: true\n- id: b", "a.yaml:4: not valid YAML"},
		{"a.yaml", "- id: a\n  query: caf\xe9", "a.yaml:2: not UTF-8"},
		{"a.yaml", "- id: a\n  evaluators: [{type: contians, value: x}]", `a.yaml:2: unknown evaluator type "contians"; did you mean "contains"?`},
		{"a.yaml", "- id: a\n  evaluators: [{type: contains}]", `a.yaml:2: the key "value" is missing`},
		{"a.yaml", "- id: a\n  evaluators: [{type: contains, value: x, severty: miss}]", `did you mean "severity"?`},
		{"a.yaml", "- id: a\n  evaluators: [{type: llm_judge, prompt: x, threshold: .nan}]", `threshold: want a number`},
		{"a.yaml", "- id: a\n  evaluators: [contains]", "needs a type"},
		{"a.yaml", "- id: a\n  evaluators:\n    - {type: tool_calls, order: inorder2}", `a.yaml:3: order: unknown value "inorder2"; did you mean "in_order"?`},
		{"a.yaml", "- id: a\n  evaluators:\n    - {type: is_json, weight: -1}", "a.yaml:3: the weight is -1"},
		{"a.yaml", "- id: a\n  evaluators: [{type: composite, aggregator: threshold, evaluators: [{type: is_json}]}]", "needs a threshold"},
		{"a.yaml", "- id: a\n  evaluators: [{type: composite, aggregator: {threshold: 1}, evaluators: [{type: is_json}]}]", "give the aggregator a type"},
		{"a.md", "---\ncritcal: true\n---\nDo it.", `a.md:2: unknown key "critcal"`},
		{"a.md", "---\nid: a\n---\n## Goal\nDo it.\n## Critera\n- x", `a.md:6: unknown section "Critera"; did you mean "criteria"?`},
		{"a.md", "---\ngoal: One.\n---\nAnother.", `"goal" repeats`},
		{"a.md", "---\nid: a\n", "never closes"},
		{"a.yaml", "name: x\ncasse: []", `did you mean "cases"?`},
		{"a.yaml", "cases: []", "it has no cases"},
		{"a.yaml", "&a [*a]", "inside its own anchor"},
		{"a.yaml", bomb, "aliases expand to more than"},
		{"a.md", "<!-- Reviewed. -->\n---\ncritical: true\n---\n## Criteria\n- x", "a.md:3: front matter is read only between two lines of --- at the very top"},
		{"a.md", "---\nid: a\n---\ncritical: true\n\nDo it.", "a.md:4: front matter is read only"},
		{"a.md", "---\nid: a\n--- # more\ncritical: true\n---\nDo it.", "a.md:4: the front matter has a second document"},
		{"a.md", "## Goal\nDo it.\n\n**Criteria:**\n- x", `a.md:4: "**Criteria:**" is not read as the start of a section; write "## Criteria"`},
		{"a.md", "## Goal\nDo it.\n**Criteria:** be quick", `a.md:3: "**Criteria:** be quick" is not read`},
		{"a.md", "## Goal\nDo it.\n\nExpected\n--------\nx", `a.md:4: "Expected" is not read`},
		{"a.md", "## Goal\nDo it.\n```\ncode\n~~~\n## Criteria\n- x", "a.md:6: this heading is in a block of code that never closes"},
		{"a.md", "## Goal\n<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> main", "a.md:2: git has left a conflict marker here"},
		{"a.yaml", "- id: a\n  rubric:\n    mustNotMention: #ad", `a.yaml:3: mustNotMention: YAML drops the text from " #" on`},
		{"a.yaml", "<<<<<<< HEAD\n- id: a\n=======\n- id: b\n>>>>>>> main", "a.yaml:1: git has left a conflict marker here"},
		{"a.yaml", "- rubric: {mustNotMention: [\n<<<<<<< HEAD\n    a\n=======\n    b\n>>>>>>> main\n  ]}", "a.yaml:2: git has left a conflict marker here"},
		{"a.jsonl", "{\"id\": \"a\"}\r\n<<<<<<< HEAD\r\n", "a.jsonl:2: git has left a conflict marker here"},
		{"a.yaml", "- id: a\n  expected: #42", `a.yaml:2: expected: YAML drops the text`},
		{"a.yaml", "more:\n  - &a {id: a}\n  - {id: b}\ncases: [*a]", `a.yaml:3: this has no effect, as "more" is read only for its anchors`},
		{"a.yaml", "defaults:\n  tags: &t [x]\n  critical: true\ncases: [{id: a, tags: *t}]", "a.yaml:3: this has no effect"},
		{"a.yaml", "evaluator: agent\ncases: [{goal: a}]\n---\nevaluator: rule\ncases: [{goal: b}]", "a.yaml:4: an earlier header in the file has another value for \"evaluator\""},
		{"a.txt", "", "not a case file"},
	} {
		_, err := load(t, test.name, test.content)
		testkit.ErrorContains(t, err, test.want)
	}
}

func TestAWrapperIsNotTakenForTheEvaluatorInIt(t *testing.T) {
	wrapper := func(decode func(any) error) (eval.Evaluator, error) {
		var options struct {
			Inner []eval.Evaluator `json:"inner"`
		}
		return eval.Evaluator{}, decode(&options)
	}
	const inner = "{type: contains, value: a}"
	dir := testkit.Files{"a.yaml": "- {input: q, evaluators: [{type: wrapper, inner: [" + inner + "]}, " + inner + "]}"}.Dir(t)
	set, err := Load(dir, "a.yaml", Options{Types: map[string]Type{"wrapper": wrapper}})
	testkit.Must(t, err)
	if got := set.Cases[0].Evaluators[1].Type; got != "contains" {
		t.Errorf("the second evaluator is a %s", got)
	}
}

func TestAllMistakesAtOnce(t *testing.T) {
	_, err := load(t, "a.jsonl", strings.Repeat(`{"idd":1}`+"\n", 1000))
	testkit.ErrorContains(t, err, "a.jsonl:1:", "a.jsonl:50:", "and 950 more")
	_, err = load(t, "a.jsonl", strings.Repeat(`{"idd":"`+strings.Repeat("x", 500)+`"}`+"\n", 5000))
	testkit.ErrorContains(t, err, "a.jsonl:1:", "so many mistakes that it was read only to here")
}

func TestFolders(t *testing.T) {
	root := testkit.Files{
		"[x]/d/b.yaml": "judge: openai:a\ncases: [{id: b}]", "[x]/d/sub/c.json": `[{"id":"c"}]`, "[x]/d/a.jsonl": `{"id":"a"}`,
		"[x]/d/.hidden.yaml": "junk", "[x]/d/notes.txt": "junk", "[x]/d/README.md": "# Cases", "[x]/policy.yaml": "junk",
		"[x]/e/1.yaml": "judge: openai:a\ncases: [{id: a}]", "[x]/e/2.yaml": "\njudge: openai:b\ncases: [{id: b}]",
	}.Dir(t) + "/[x]"
	for pattern, want := range map[string]string{"d": "d/a.jsonl:1 d/b.yaml:2 d/sub/c.json:1 ", "d/*.yaml": "d/b.yaml:2 "} {
		set, err := Load(root, pattern, Options{})
		testkit.Must(t, err)
		got := ""
		for _, c := range set.Cases {
			got += c.Pos.String() + " "
		}
		if got != want || (*set.Judge)[0].Model != "openai:a" {
			t.Errorf("%s gives %s, want %s", pattern, got, want)
		}
	}
	for pattern, want := range map[string]string{
		"e": "e/2.yaml:2: the judge differs from the one at e/1.yaml:1", "d/b.yml": `did you mean "b.yaml"?`, "d/*.txt": "no case files",
	} {
		_, err := Load(root, pattern, Options{})
		testkit.ErrorContains(t, err, want)
	}
}

func TestPolicyFile(t *testing.T) {
	root := testkit.Files{"Policy.yml": `
Pass Rate: 1
max_retries: 0
request_timeout: 2m
mechanical_failures_are_critical: no
dimensions: [grounding, relevance, calibration, citations, {name: tone, question: Cheerful}]
required_dimensions: {Negative: [grounding]}`}.Dir(t)
	got, err := LoadPolicy(root, new(Set), policy.Policy{Concurrency: 9})
	want := policy.Default()
	want.PassRate, want.MaxRetries, want.RequestTimeout, want.Concurrency = 1, new(0), 2*time.Minute, 9
	want.MechanicalFailuresAreCritical, want.Dimensions[4].Question = new(false), "Cheerful"
	want.RequiredDimensions[eval.Negative] = []string{"grounding"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}

	for content, want := range map[string]string{
		"pass_rate: 0":                 "policy.yaml:1: pass_rate: 0 is not above 0",
		"pass_rate: 90%":               "want a number such as 0.9",
		"pass_rate:":                   "policy.yaml:1: pass_rate has no value",
		"\npas_rate: 1":                `policy.yaml:2: unknown key "pas_rate"; did you mean "pass_rate"?`,
		"floors:\n  tags:\n    legal:": "policy.yaml:3: legal has no value",
		"required_dimensions: {Negative: [grounding], negative: []}": `"negative" repeats the key "Negative"`,
		"min_cases: 1.5":                  "want a whole number",
		"request_timeout: 90":             "want a duration such as 90s",
		"score_range: [1]":                "want a list of 2",
		"pass_rate: 1\n---\npassRate: .5": `policy.yaml:3: "passRate" repeats`,
	} {
		_, err := LoadPolicy(testkit.Files{"policy.yaml": content}.Dir(t), new(Set), policy.Policy{})
		testkit.ErrorContains(t, err, want)
	}
}
