package judgefake

import (
	"context"
	"hash/crc32"

	"example.com/assay/llm"
)

// Embedder returns a deterministic stand-in for an embedding model. The more words two
// texts share, the more similar they are. A dataset selects it by the name [OfflineModel].
func Embedder() llm.Embedder { return bagOfWords{} }

type bagOfWords struct{}

func (bagOfWords) Embed(_ context.Context, texts []string) (vectors [][]float32, usage llm.Usage, _ error) {
	const size = 128
	for _, text := range texts {
		v := make([]float32, size+1)
		v[size] = 0.01 // keeps the vector non-zero for a text that has only stop words
		for word := range words(text) {
			v[crc32.ChecksumIEEE([]byte(word))%size]++
		}
		vectors, usage.Input = append(vectors, v), usage.Input+(len(text)+3)/4
	}
	return vectors, usage, nil
}
