package grade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/judge"
)

// A rating is the judge's score for one dimension, on the policy's scale.
type rating struct {
	value  float64
	reason string
}

// A rater asks the judge to rate the dimensions of one category. The pass mark is
// not in its prompt, so changing it needs no new recording.
type rater struct {
	question judge.Question // Material is filled in for each case
	names    []string
	lo, hi   float64
}

// newRater returns a rater of the given dimensions, on a scale from lo to hi.
func newRater(category eval.Category, dimensions []eval.Dimension, lo, hi float64) *rater {
	r := &rater{lo: lo, hi: hi}
	low, middle, high := wording.Number(lo), wording.Number((lo+hi)/2), wording.Number(hi)
	var b strings.Builder
	fmt.Fprintf(&b, "You grade one answer from an assistant that must answer only from its sources: "+
		"the retrieved passages, any tool results, its system prompt and the earlier messages.\n\n%s\n\n"+
		"Rate each dimension from %s to %s, on its own. Ratings between the ones described are allowed. Go by the material alone, not by what you know.\n",
		situation(category), low, high)
	var reasons, scores []prompt.Property
	for _, d := range dimensions {
		d = worded(d, category)
		fmt.Fprintf(&b, "\n%s: %s\n", d.Name, d.Question)
		for _, anchor := range [][2]string{{high, d.Best}, {middle, d.Middle}, {low, d.Worst}} {
			if anchor[1] != "" {
				fmt.Fprintf(&b, "- %s: %s\n", anchor[0], anchor[1])
			}
		}
		r.names = append(r.names, d.Name)
		reasons, scores = append(reasons, prompt.Property{d.Name, prompt.String}), append(scores, prompt.Property{d.Name, prompt.Number})
	}
	b.WriteString("\nReply with one JSON object and nothing else, with an entry for every dimension above:\n" +
		`{"reasons": {"<dimension>": "<one sentence>"}, "scores": {"<dimension>": <number>}}`)
	r.question.Instructions = b.String()
	r.question.Schema = prompt.Schema(prompt.Property{"reasons", prompt.Object(reasons...)}, prompt.Property{"scores", prompt.Object(scores...)})
	return r
}

// rate asks the judge in ctx, in one call, for a rating of every dimension.
func (r *rater) rate(ctx context.Context, c eval.Case, out eval.Output) (map[string]rating, error) {
	type reply struct {
		Reasons map[string]string   `json:"reasons"`
		Scores  map[string]*float64 `json:"scores"`
		// Others may hold the reasons under the first release's name, which users' own judges still give.
		Others map[string]jsontext.Value `json:",embed"`
	}
	q := r.question
	q.Instructions += prompt.AttachedEvidence(c)
	q.Material = append(prompt.Exchange(c, out), judge.Block{"details", r.details(ctx, c, out)})
	got, err := judge.Ask(ctx, q, func(got reply) error {
		for _, name := range r.names {
			if err := prompt.Within(name, got.Scores[name], r.lo, r.hi); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if got.Reasons == nil {
		_ = json.Unmarshal(got.Others["reasoning"], &got.Reasons) // the scores stand without them
	}
	ratings := make(map[string]rating, len(r.names))
	for _, name := range r.names {
		ratings[name] = rating{value: *got.Scores[name], reason: got.Reasons[name]}
	}
	return ratings, nil
}

func (r *rater) details(ctx context.Context, c eval.Case, out eval.Output) string {
	s := fmt.Sprintf("declined: %t\nstated confidence: %s\n", out.Declined, cmp.Or(out.Confidence, "not stated"))
	if expected := c.Rubric.ExpectedConfidence; expected != "" && slices.Contains(r.names, "calibration") {
		s += fmt.Sprintf("expected confidence: %s\n", expected)
		prompt.HoldTo(ctx, string(expected))
	}
	return s + "citations: " + cmp.Or(strings.Join(out.Citations, ", "), "(none)")
}
