package judge

import (
	"context"
	"errors"
	"math"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/llm"
)

type embedderKey struct{}

// WithEmbedder returns a context in which [Similar] asks e.
func WithEmbedder(ctx context.Context, e llm.Embedder) context.Context {
	return context.WithValue(ctx, embedderKey{}, e)
}

// Similar scores the cosine similarity between the embeddings of the answer and of want; a
// negative similarity scores 0. An empty want means the case's Expected, or the nearest of
// its ExpectedAny. What counts as similar depends on the model, so set your own threshold
// with check.AtLeast.
func Similar(want string) eval.Evaluator {
	validate := func(c eval.Case) error {
		if want == "" {
			return needsExpected(c)
		}
		return nil
	}
	e := judged("similar", validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		embedder, ok := ctx.Value(embedderKey{}).(llm.Embedder)
		if !ok {
			return eval.Score{}, errors.New("there is no embedding model; name one in the suite")
		}
		if text.Blank(out.Answer) {
			return eval.Failed("the answer is blank"), nil
		}
		texts := append([]string{out.Answer}, rightAnswers(want, c)...)
		prompt.HoldTo(ctx, texts[1:]...)
		v, _, err := embedder.Embed(ctx, texts)
		if err != nil {
			return eval.Score{}, err
		}
		if len(v) != len(texts) || slices.ContainsFunc(v, func(other []float32) bool { return len(other) != len(v[0]) }) {
			return eval.Score{}, errors.New("the embeddings are not one vector of one length for each text")
		}
		want, similarity := texts[1], cosine(v[0], v[1])
		for i := 2; i < len(v); i++ {
			if s := cosine(v[0], v[i]); s > similarity {
				want, similarity = texts[i], s
			}
		}
		return eval.Scored(max(0, similarity), "its similarity to %s is %s", wording.Quote(want), wording.Against(similarity, 0.6, 0.8)), nil
	})
	e.Needs = eval.NeedsEmbeddings
	return e
}

// cosine returns the cosine similarity, or NaN for a zero vector. It rounds to float32
// precision, so that every machine agrees and identical texts score exactly 1.
func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return math.Round(ab/math.Sqrt(aa*bb)*1e6) / 1e6
}
