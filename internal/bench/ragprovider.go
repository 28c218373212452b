package main

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// failEvery is how many cases there are for each one that the judge fails.
const failEvery = 20

// A ragProvider is an instant OpenAI for the real app and every tool's judge. It counts its calls.
type ragProvider struct {
	*httptest.Server
	replies sync.Map // each is made once

	mu    sync.Mutex
	calls ragCalls
}

type ragCalls struct{ embeddings, answers, verdicts, others int }

func newRAGProvider() *ragProvider {
	p := new(ragProvider)
	p.Server = httptest.NewServer(p)
	return p
}

// take returns the calls since it was last called.
func (p *ragProvider) take() (calls ragCalls) {
	p.mu.Lock()
	defer p.mu.Unlock()
	calls, p.calls = p.calls, calls
	return calls
}

var caseNumber = regexp.MustCompile(`case-(\d{6})`)

func (p *ragProvider) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	n := -1
	if m := caseNumber.FindSubmatch(body); m != nil {
		n, _ = strconv.Atoi(string(m[1]))
	}
	count, build := &p.calls.verdicts, scored
	switch {
	case n < 0:
		count = &p.calls.others
	case strings.HasSuffix(req.URL.Path, "/embeddings"):
		count, build = &p.calls.embeddings, embedded
	case bytes.Contains(body, []byte("gpt-4.1-mini")):
		count, build = &p.calls.answers, answered
	case !bytes.Contains(body, fmt.Appendf(nil, "Answer %d:", n)): // a judge must be shown this case's answer
		count = &p.calls.others
	case bytes.Contains(body, []byte("GRADE:")):
		build = lettered
	case bytes.Contains(body, []byte("logprobs")):
		build = scoredToTen
	}
	p.mu.Lock()
	*count++
	p.mu.Unlock()

	key := fmt.Sprintf("%p %d", build, n)
	reply, ok := p.replies.Load(key)
	if !ok {
		reply = must(json.Marshal(build(rand.New(rand.NewPCG(uint64(n), 0)), n)))
		p.replies.Store(key, reply)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(reply.([]byte))))
	_, _ = w.Write(reply.([]byte))
}

// vector returns 1,536 numbers, as little-endian float32.
func vector(r *rand.Rand) []byte {
	numbers := make([]float32, 1536)
	for i := range numbers {
		numbers[i] = float32(r.NormFloat64() / 40)
	}
	return must(binary.Append(nil, binary.LittleEndian, numbers))
}

// embedded is in base64, which the SDK asks for.
func embedded(r *rand.Rand, _ int) object {
	return object{
		"object": "list", "model": "text-embedding-3-small", "usage": object{"prompt_tokens": 20, "total_tokens": 20},
		"data": []object{{"object": "embedding", "index": 0, "embedding": base64.StdEncoding.EncodeToString(vector(r))}},
	}
}

func answered(r *rand.Rand, n int) object {
	return chat(n, fmt.Sprintf("Answer %d: %s", n, prose(r, 400)))
}

// The verdict on case n, in the form that each tool asks for.

func scored(r *rand.Rand, n int) object {
	return chat(n, fmt.Sprintf(`{"reason":%q,"score":%d}`, prose(r, 120), min(n%failEvery, 1)))
}

func scoredToTen(r *rand.Rand, n int) object {
	return chat(n, fmt.Sprintf(`{"reason":%q,"score":%d}`, prose(r, 120), 10*min(n%failEvery, 1)))
}

func lettered(r *rand.Rand, n int) object {
	return chat(n, fmt.Sprintf("%s\n\nGRADE: %c", prose(r, 120), "IC"[min(n%failEvery, 1)]))
}

func chat(n int, content string) object {
	return object{
		"id": fmt.Sprint("chatcmpl-", n), "object": "chat.completion", "created": 1799000000, "model": "gpt-4.1",
		"choices": []object{{"index": 0, "finish_reason": "stop", "message": object{"role": "assistant", "content": content}}},
		"usage":   object{"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
	}
}
