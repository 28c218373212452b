package judge

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
)

// Prompt returns the llm_judge evaluator. The judge scores, from 0 to 1, how well
// the answer meets the criterion, and the bands of [eval.Scored] give the verdict.
//
// The judge sees the question, the passages, the answer and any expected answer.
// The criterion can refer to them as {{input}}, {{passages}}, {{answer}} and
// {{expected}}, and can bring in the case's {{metadata.KEY}}. A variable becomes
// a reference to a delimited block, so its text is never read as an instruction.
func Prompt(criterion string) eval.Evaluator {
	t := parseTemplate(criterion)
	return eval.Evaluator{
		Type:     "llm_judge",
		Needs:    eval.NeedsJudge,
		Validate: t.validate,
		Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			material := appendBlock(exchange(c, out), "expected", c.Expected)
			return askScore(ctx, promptInstructions+t.text+scoreInstructions, append(material, t.metadata(c)...))
		},
	}
}

const promptInstructions = "You grade an assistant's answer against one criterion.\n\nCriterion:\n"

const scoreInstructions = `

Score from 0 to 1:
- 1: fully met.
- 0.8: met, with a flaw that does not matter.
- 0.6: mostly met, with a flaw that matters.
- 0.3: mostly not met.
- 0: not met.

Reply with one JSON object and nothing else: {"reason": "<one sentence>", "score": <number>}`

var scoreSchema = schema(property{"reason", stringSchema}, property{"score", numberSchema})

type scoreReply struct {
	Reason string   `json:"reason"`
	Score  *float64 `json:"score"`
}

func askScore(ctx context.Context, instructions string, material []Block) (eval.Score, error) {
	r, err := Ask(ctx, Question{instructions, material, scoreSchema}, func(r scoreReply) error {
		return within("score", r.Score, 0, 1)
	})
	if err != nil {
		return eval.Score{}, err
	}
	return eval.Scored(*r.Score, "scored %s: %s", text.Number(*r.Score), r.Reason), nil
}

func within(name string, value *float64, lo, hi float64) error {
	if value == nil {
		return fmt.Errorf("it has no number for %s", name)
	}
	if *value < lo || *value > hi {
		return fmt.Errorf("%s is %v, outside %v to %v", name, *value, lo, hi)
	}
	return nil
}

// A template is a user's criterion, with its variables turned into references.
type template struct {
	text      string
	variables []string
}

var variable = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// blockOf maps each variable to the block that holds its text.
var blockOf = map[string]string{
	"input": "question", "query": "question", "question": "question",
	"answer": "answer", "output": "answer",
	"passages": "passage", "expected": "expected",
}

func parseTemplate(s string) template {
	t := template{text: strings.TrimSpace(s)}
	if !strings.Contains(s, "{{") {
		return t
	}
	t.text = variable.ReplaceAllStringFunc(t.text, func(v string) string {
		name := strings.TrimSpace(strings.Trim(v, "{}"))
		if !slices.Contains(t.variables, name) {
			t.variables = append(t.variables, name)
		}
		if block, ok := blockOf[name]; ok {
			name = block
		}
		return fmt.Sprintf("[the %q block]", name)
	})
	return t
}

func (t template) validate(c eval.Case) error {
	if text.Blank(t.text) {
		return errors.New("the prompt is empty; say what the judge should decide")
	}
	for _, name := range t.variables {
		key, isMetadata := strings.CutPrefix(name, "metadata.")
		if _, has := c.Metadata[key]; isMetadata && !has || name == "expected" && c.Expected == "" {
			return fmt.Errorf("the prompt uses {{%s}}, which case %q does not have; add it to the case", name, c.ID)
		}
		if !isMetadata && blockOf[name] == "" {
			choices := []string{"input", "answer", "passages", "expected", "metadata.KEY"}
			return fmt.Errorf("the prompt uses the undefined variable {{%s}}; %s", name, text.Suggest(name, choices))
		}
	}
	return nil
}

func (t template) metadata(c eval.Case) (blocks []Block) {
	for _, name := range t.variables {
		if key, ok := strings.CutPrefix(name, "metadata."); ok {
			blocks = append(blocks, Block{name, c.Metadata[key]})
		}
	}
	return blocks
}
