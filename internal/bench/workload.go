package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A bench is one run of the benchmarks.
type bench struct {
	dir        string
	peerSource string
	runs       int
	seed       uint64
	sandboxed  bool

	built map[string]bool
}

// A sample is one case of the workload, with the field names that the peer reads.
type sample struct {
	ID        string `json:"id"`
	Question  string `json:"question"`
	Answer    string `json:"answer"`
	Context   string `json:"context"`
	Contains  string `json:"contains"`
	Forbidden string `json:"forbidden"`
}

type object = map[string]any

// asCase gives s one contains, one not_contains and one judged check.
func (s sample) asCase() object {
	return object{
		"id": s.ID, "input": s.Question,
		"output": object{"answer": s.Answer, "passages": []string{s.Context}},
		"evaluators": []object{
			{"type": "contains", "value": s.Contains},
			{"type": "not_contains", "value": s.Forbidden},
			{"type": "llm_judge", "prompt": "Is the answer supported by the passage?"},
		},
	}
}

// prose returns size bytes of made-up words.
func prose(r *rand.Rand, size int) string {
	var b strings.Builder
	for b.Len() < size {
		for range 2 + r.IntN(8) {
			b.WriteByte(byte('a' + r.IntN(26)))
		}
		b.WriteString([]string{" ", " ", " ", " ", " ", " ", ", ", ". "}[r.IntN(8)])
	}
	return b.String()[:size]
}

// samples yields n cases, each with a 400-byte answer and 1 KB of context.
func (b *bench) samples(n int) func(func(sample) bool) {
	return func(yield func(sample) bool) {
		r := rand.New(rand.NewPCG(b.seed, uint64(n)))
		for i := range n {
			answer := prose(r, 400)
			if !yield(sample{fmt.Sprintf("case-%06d", i), prose(r, 80), answer, prose(r, 1024), answer[200:212], "FORBIDDEN"}) {
				return
			}
		}
	}
}

func (b *bench) writeLines(path string, n int, line func(sample) any) {
	create(path, func(w io.Writer) {
		enc := json.NewEncoder(w)
		for s := range b.samples(n) {
			try(enc.Encode(line(s)))
		}
	})
}

func create(path string, write func(io.Writer)) {
	try(os.MkdirAll(filepath.Dir(path), 0o777))
	f := must(os.Create(path))
	w := bufio.NewWriter(f)
	write(w)
	try(w.Flush())
	try(f.Close())
}

func write(path, content string) {
	create(path, func(w io.Writer) { must(io.WriteString(w, content)) })
}

// mockJudge serves the same verdict, in a form that both tools read, after a delay.
func mockJudge(delay time.Duration) *httptest.Server {
	const verdict = `{"choice":"C","rationale":"grounded","reason":"grounded","score":1}`
	body := must(json.Marshal(object{
		"choices": []object{{"finish_reason": "stop", "message": object{"content": verdict}}},
		"usage":   object{"prompt_tokens": 500, "completion_tokens": 20},
	}))
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		time.Sleep(delay)
		_, _ = w.Write(body)
	}))
}
