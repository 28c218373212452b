package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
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
	return judged("rubric", validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		criteria := of(c)
		t := parseTemplate(prompt.Numbered(criteria))
		material := append(prompt.AppendBlock(prompt.Exchange(c, out), "expected", c.Expected), t.metadata(c)...)
		q := Question{rubricInstructions + t.text + rubricReplyInstructions, material, rubricSchema}
		r, err := Ask(ctx, q, func(r rubricReply) error { return r.covers(criteria) })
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
	rubricReplyInstructions = "\n\nA criterion is met only if the material shows that it is.\n\n" +
		"Reply with one JSON object and nothing else, with exactly one entry for each criterion:\n" +
		`{"criteria": [{"number": <its number>, "reason": "<one sentence>", "met": <true or false>}]}`
)

var rubricSchema = prompt.Schema(prompt.Property{"criteria", prompt.Array(prompt.Object(
	prompt.Property{"number", `{"type":"integer"}`}, prompt.Property{"reason", prompt.String}, prompt.Property{"met", prompt.Boolean}))})

type rubricReply struct {
	Criteria []struct {
		Number int    `json:"number"`
		Reason string `json:"reason"`
		Met    *bool  `json:"met"`
	} `json:"criteria"`
}

// covers returns an error unless r has exactly one verdict for each criterion, and no others.
func (r rubricReply) covers(criteria []string) error {
	answers := make([]int, len(criteria))
	for _, item := range r.Criteria {
		if item.Number < 1 || item.Number > len(criteria) || item.Met == nil {
			return fmt.Errorf("its entry for criterion %d is not one of the %d asked, or has no verdict", item.Number, len(criteria))
		}
		answers[item.Number-1]++
	}
	var wrong []string
	for i, n := range answers {
		if n != 1 {
			wrong = append(wrong, fmt.Sprintf("criterion %d, %s, is answered %d times", i+1, wording.Quote(criteria[i]), n))
		}
	}
	if wrong != nil {
		return errors.New(wording.Some(wrong))
	}
	return nil
}

// A finding is the judge's verdict on one criterion or claim.
type finding struct {
	item   string
	holds  bool
	reason string
}

// allOf passes if every finding holds, and quotes each that does not.
func allOf(findings []finding, hold, failed string) eval.Score {
	s := eval.Score{Verdict: eval.Pass}
	var details []string
	for _, f := range findings {
		if f.holds {
			s.Hits = append(s.Hits, f.item)
			continue
		}
		s.Verdict, s.Misses = eval.Fail, append(s.Misses, f.item)
		details = append(details, fmt.Sprintf("; %s: %s (%s)", failed, wording.Quote(f.item), f.reason))
	}
	s.Value = float64(len(s.Hits)) / float64(len(findings))
	s.Reasoning = fmt.Sprintf("%d of %d %s%s", len(s.Hits), len(findings), hold, strings.Join(details, ""))
	return s
}
