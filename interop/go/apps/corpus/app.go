// Package corpus gives the OpenAI app a passage from a corpus, which it embeds when it starts.
package corpus

import (
	"context"

	"github.com/openai/openai-go/v3"

	chat "example.com/assay/interop/go/apps/openai"
)

var passages = []string{"Whoever pays for an account owns it.", "Only its owner can close an account."}

// A Bot answers questions about accounts.
type Bot struct {
	client openai.Client
	index  []openai.Embedding
}

// New embeds the corpus.
func New(ctx context.Context) (b Bot, err error) {
	b.client = openai.NewClient()
	b.index, err = b.embed(ctx, passages...)
	return b, err
}

// Answer answers with the nearest passage added to the prompt.
func (b Bot) Answer(ctx context.Context, prompt, question string) (string, error) {
	query, err := b.embed(ctx, question)
	if err != nil {
		return "", err
	}
	nearest, best := "", 0.0
	for _, entry := range b.index {
		if score := dot(entry.Embedding, query[0].Embedding); score > best {
			nearest, best = passages[entry.Index], score
		}
	}
	return chat.Answer(ctx, prompt+nearest, question)
}

func (b Bot) embed(ctx context.Context, texts ...string) ([]openai.Embedding, error) {
	input := openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: texts}
	reply, err := b.client.Embeddings.New(ctx, openai.EmbeddingNewParams{Model: "text-embedding-3-small", Input: input})
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
