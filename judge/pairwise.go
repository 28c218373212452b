package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/prompt"
)

// Pairwise has the judge choose between the answer and another by a criterion.
// An empty other means the case's Expected, and an empty criterion asks which
// better serves the question. The passages are the answer's own and would favour
// it, so the judge sees them only if the criterion has {{passages}}.
//
// Judges favour one position, so it asks in both orders, and disagreement is a
// tie. A win passes with 1, a loss fails with 0, and a tie is borderline with 0.5;
// to accept a tie, wrap it in check.AtLeast with 0.5. The score's children are the
// results of the two orders.
func Pairwise(other, criterion string) eval.Evaluator {
	t := parseTemplate(cmp.Or(criterion, defaultPairCriterion))
	validate := func(c eval.Case) error {
		if t.uses("answer") || t.uses("expected") {
			return errors.New("the prompt names one of the two answers, which the judge must not be able to tell apart; remove the variable")
		}
		if other == "" {
			return cmp.Or(needsExpected(c), t.validate(c))
		}
		return t.validate(c)
	}
	// order asks with the answer in the given position.
	order := func(name, position string) eval.Evaluator {
		return judged(name, validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			a, b := prompt.Answer(out), rightAnswers(other, c)[0]
			if prompt.HoldTo(ctx, b); position == "B" {
				a, b = b, a
			}
			material := prompt.Question(c, out)
			if t.uses("passage") {
				material = append(material, prompt.Passages(out)...)
			}
			material = slices.Concat(material, t.metadata(c), []Block{{"answer A", a}, {"answer B", b}})
			r, err := Ask(ctx, Question{pairInstructions + t.text + pairReplyInstructions, material, pairSchema}, func(r pairReply) error {
				_, err := r.winner()
				return err
			})
			switch winner, _ := r.winner(); winner {
			case position:
				return eval.Passed("the answer wins: %s", r.Reason), err
			case "tie":
				return tie(r.Reason), err
			}
			return eval.Failed("the other answer wins: %s", r.Reason), err
		})
	}
	orders := []eval.Evaluator{order("answer first", "A"), order("answer second", "B")}
	return judged("pairwise", validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		both := evalkit.All(ctx, orders, c, out)
		s := both[0]
		if s.Verdict != both[1].Verdict {
			s = tie("the judge's choice changes with the order")
		}
		s.Children = both
		if i := slices.IndexFunc(both, func(s eval.Score) bool { return s.Verdict == eval.Invalid }); i >= 0 {
			return s, errors.New(both[i].Reasoning)
		}
		return s, nil
	})
}

func tie(reason string) eval.Score {
	return eval.Score{Verdict: eval.Borderline, Value: 0.5, Reasoning: "a tie: " + reason}
}

const (
	pairInstructions     = "You compare two answers to one question, and choose the one that better meets a criterion. Their order means nothing.\n\nCriterion:\n"
	defaultPairCriterion = "It does exactly what the question asks, and is true. Work out what was asked first, with every condition. " +
		"A plain answer that does that beats a longer or more polished one that does something else, or more, or gets a part wrong."
	pairReplyInstructions = "\n\nCall a tie only if neither is better by the criterion.\n\nReply with one JSON object and nothing else: " +
		`{"reason": "<what was asked, and how each answer meets it, in one to three sentences>", "winner": "<A, B or tie>"}`
)

var pairSchema = prompt.Schema(prompt.Property{"reason", prompt.String}, prompt.Property{"winner", prompt.Enum("A", "B", "tie")})

type pairReply struct {
	Reason string `json:"reason"`
	Winner string `json:"winner"`
}

func (r pairReply) winner() (string, error) {
	return prompt.Choice("the winner", r.Winner, "A", "B", "tie")
}
