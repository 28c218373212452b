package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/prompt"
)

// Rubric has the judge say, in one call, whether each criterion is met. With no
// criteria it uses the case's Criteria. It passes if all are met, and its value is
// the share that are. Criteria can use the variables of [Prompt].
func Rubric(criteria ...string) eval.Evaluator {
	of := func(c eval.Case) []string {
		if len(criteria) == 0 {
			return c.Criteria
		}
		return criteria
	}
	validate := func(c eval.Case) error {
		if len(of(c)) == 0 || slices.ContainsFunc(of(c), text.Blank) {
			return errors.New("its criteria are missing, or one is empty; list what the answer must do")
		}
		return parseTemplate(prompt.Numbered(of(c))).validate(c)
	}
	return byCriteria("rubric", validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		criteria := of(c)
		t := parseTemplate(prompt.Numbered(criteria))
		material := append(prompt.Exchange(c, out), t.material(c)...)
		q := Question{rubricInstructions + t.text + rubricReplyInstructions, material, rubricSchema}
		r, err := Ask(ctx, q, func(r rubricReply) error { return r.check(criteria) })
		if err != nil {
			return eval.Score{}, err
		}
		findings := make([]finding, len(criteria))
		for _, item := range r.Criteria {
			findings[item.Number-1] = finding{criteria[item.Number-1], *item.Met, item.Reason}
		}
		return allOf(findings, "criteria are met", "not met"), nil
	})
}

const (
	rubricInstructions      = "You grade an assistant's answer against a list of criteria. Judge each on its own.\n\nCriteria:\n"
	rubricReplyInstructions = "\n\nA criterion is met only if the material shows that it is. One that forbids something is met if that is absent. " + polarity + "\n\n" +
		"Reply with one JSON object and nothing else, with exactly one entry for each criterion:\n" +
		`{"criteria": [{"number": <its number>, "reason": "<one sentence>", "met": <true or false>}]}`
)

var rubricSchema = prompt.Schema(prompt.Property{"criteria", prompt.Array(prompt.Object(
	prompt.Property{"number", prompt.Integer}, prompt.Property{"reason", prompt.String}, prompt.Property{"met", prompt.Boolean}))})

type rubricReply struct {
	Criteria []struct {
		Number int    `json:"number"`
		Reason string `json:"reason"`
		Met    *bool  `json:"met"`
	} `json:"criteria"`
}

// check returns an error unless r has exactly one verdict for each criterion, and no others.
func (r rubricReply) check(criteria []string) error {
	numbers := make([]int, len(r.Criteria))
	for i, item := range r.Criteria {
		if numbers[i] = item.Number; item.Met == nil {
			return fmt.Errorf("its entry for criterion %d has no verdict", item.Number)
		}
	}
	return covers(numbers, "criterion", criteria)
}
