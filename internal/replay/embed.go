package replay

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/llm"
)

// Embedder wraps e, which cfg describes, so that its calls are recorded and replayed. A
// reply is stored as its concatenated vectors, in little-endian float32.
func (t *Tape) Embedder(cfg llm.Config, e llm.Embedder) llm.Embedder { return &embedder{t, cfg, e} }

type embedder struct {
	tape *Tape
	cfg  llm.Config
	live llm.Embedder
}

func (e *embedder) Embed(ctx context.Context, texts []string) ([][]float32, llm.Usage, error) {
	c := newCall(cost.Judge, e.cfg.Model)
	if err := e.tape.setModelKey(c, func(k keyText, answer golden.Lines) ([]byte, error) { return e.key(texts, k, answer) }); err != nil {
		return nil, llm.Usage{}, err
	}
	served, err := e.tape.serve(ctx, c, exchange{
		retry: true,
		attempt: func(ctx context.Context) error {
			vectors, usage, err := e.live.Embed(ctx, texts)
			if c.Usage = usage; err != nil {
				return err
			}
			if len(vectors) != len(texts) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) != len(vectors[0]) }) {
				return errVectors
			}
			c.Reply.Binary = true
			c.Reply.Body, err = binary.Append(nil, binary.LittleEndian, slices.Concat(vectors...))
			return err
		},
		usable: func(c *call) error {
			_, err := c.vectors(len(texts))
			return err
		},
	})
	if err != nil {
		return nil, llm.Usage{}, err
	}
	vectors, err := served.vectors(len(texts))
	return vectors, served.Usage, err
}

func (e *embedder) key(texts []string, k keyText, answer golden.Lines) ([]byte, error) {
	key := struct {
		Model  string         `json:"model"`
		Extra  jsontext.Value `json:"extra,omitzero"`
		Embed  []golden.Lines `json:"embed"`
		Answer golden.Lines   `json:"answer,omitzero"`
	}{Answer: answer, Model: e.cfg.Model, Extra: jsontext.Value(e.cfg.Extra)}
	for _, s := range texts {
		key.Embed = append(key.Embed, golden.Lines(k.of(s)))
	}
	return json.Marshal(key, jsontext.AllowInvalidUTF8(true))
}

var errVectors = errors.New("the embeddings are not one finite, non-zero vector of one length for each text")

func (c *call) vectors(n int) ([][]float32, error) {
	flat := make([]float32, len(c.Reply.Body)/4)
	if _, err := binary.Decode(c.Reply.Body, binary.LittleEndian, flat); err != nil || len(flat) == 0 || n == 0 || len(flat)%n != 0 {
		return nil, errVectors
	}
	vectors := slices.Collect(slices.Chunk(flat, len(flat)/n))
	for _, v := range vectors {
		size := 0.0
		for _, x := range v {
			size += math.Abs(float64(x))
		}
		if size == 0 || math.IsNaN(size) || math.IsInf(size, 0) {
			return nil, errVectors
		}
	}
	return vectors, nil
}
