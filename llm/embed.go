package llm

import (
	"context"
	"errors"

	"example.com/assay/internal/base/endpoint"
)

// An embeddingProvider is a provider that has embeddings too.
type embeddingProvider interface {
	encodeEmbed(cfg Config, texts []string) (path string, body any)
	decodeEmbed(body []byte) ([][]float32, error)
}

type embedder struct {
	*client
	protocol embeddingProvider
}

func (e embedder) Embed(ctx context.Context, texts []string) (vectors [][]float32, usage Usage, err error) {
	path, body := e.protocol.encodeEmbed(e.cfg, texts)
	err = e.post(ctx, path, body, func(data []byte) (err error) {
		usage = Usage(endpoint.ResponseUsage(data))
		if vectors, err = e.protocol.decodeEmbed(data); err == nil && len(vectors) != len(texts) {
			err = errors.New("not one vector for each text")
		}
		return err
	})
	return vectors, usage, err
}
