package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
)

// A Rater is the dimension judge for the cases of one category. It measures,
// and leaves the verdict to the policy, so a new bar needs no new recording.
type Rater struct {
	question Question // without its material
	names    []string
	lo, hi   float64
}

// NewRater returns a judge of the given dimensions, on a scale from lo to hi.
func NewRater(category eval.Category, dimensions []eval.Dimension, lo, hi float64) *Rater {
	r := &Rater{lo: lo, hi: hi}
	low, middle, high := text.Number(lo), text.Number((lo+hi)/2), text.Number(hi)
	var b strings.Builder
	fmt.Fprintf(&b, "You grade one answer from an assistant that must answer only from retrieved passages.\n\n%s\n\n"+
		"Rate each dimension from %s to %s, on its own. Go by the material alone, not by what you know.\n",
		situation(category), low, high)
	var reasons, scores []property
	for _, d := range dimensions {
		d = worded(d, category)
		fmt.Fprintf(&b, "\n%s: %s\n", d.Name, d.Question)
		for _, anchor := range [][2]string{{high, d.Best}, {middle, d.Middle}, {low, d.Worst}} {
			if anchor[1] != "" {
				fmt.Fprintf(&b, "- %s: %s\n", anchor[0], anchor[1])
			}
		}
		r.names = append(r.names, d.Name)
		reasons, scores = append(reasons, property{d.Name, stringSchema}), append(scores, property{d.Name, numberSchema})
	}
	b.WriteString("\nReply with one JSON object and nothing else, with an entry for every dimension above:\n" +
		`{"reasoning": {"<dimension>": "<one sentence>"}, "scores": {"<dimension>": <number>}}`)
	r.question.Instructions = b.String()
	r.question.Schema = schema(property{"reasoning", object(reasons...)}, property{"scores", object(scores...)})
	return r
}

// Rate asks the judge in ctx, in one call, for a rating of every dimension.
func (r *Rater) Rate(ctx context.Context, c eval.Case, out eval.Output) (map[string]eval.Rating, error) {
	type reply struct {
		Reasoning map[string]string   `json:"reasoning"`
		Scores    map[string]*float64 `json:"scores"`
	}
	q := r.question
	q.Material = append(exchange(c, out), Block{"details", r.details(c, out)})
	got, err := Ask(ctx, q, func(got reply) error {
		for _, name := range r.names {
			if err := within(name, got.Scores[name], r.lo, r.hi); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	ratings := make(map[string]eval.Rating, len(r.names))
	for _, name := range r.names {
		ratings[name] = eval.Rating{Value: *got.Scores[name], Reason: got.Reasoning[name]}
	}
	return ratings, nil
}

func (r *Rater) details(c eval.Case, out eval.Output) string {
	s := fmt.Sprintf("declined: %t\nstated confidence: %s\n", out.Declined, cmp.Or(out.Confidence, "not stated"))
	if expected := c.Rubric.ExpectedConfidence; expected != "" && slices.Contains(r.names, "calibration") {
		s += fmt.Sprintf("expected confidence: %s\n", expected)
	}
	return s + "citations: " + cmp.Or(strings.Join(out.Citations, ", "), "(none)")
}
