package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// mockProvider serves embeddings, streamed and whole answers, a user and a judge, in OpenAI's shapes. A
// reply depends on the whole request, as a model's does. It is made once, so that
// asking again is instant.
func mockProvider() *httptest.Server {
	var replies sync.Map
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		h := fnv.New64a()
		h.Write(body)
		reply, ok := replies.Load(h.Sum64())
		if !ok {
			reply = makeReply(rand.New(rand.NewPCG(h.Sum64(), 0)), req.URL.Path, body)
			replies.Store(h.Sum64(), reply)
		}
		if w.Header().Set("Content-Type", "application/json"); bytes.HasPrefix(reply.([]byte), []byte("data:")) {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		_, _ = w.Write(reply.([]byte))
	}))
}

func makeReply(r *rand.Rand, path string, body []byte) []byte {
	switch {
	case strings.HasSuffix(path, "/embeddings"):
		vector := make([]float32, 1536)
		for i := range vector {
			vector[i] = float32(r.NormFloat64() / math.Sqrt(float64(len(vector))))
		}
		return must(json.Marshal(object{"object": "list", "model": "embedder", "data": []object{{"index": 0, "embedding": vector}}}))
	case bytes.Contains(body, []byte(`"app"`)):
		return stream(r, 150)
	case bytes.Contains(body, []byte(`"bot"`)):
		return completion(prose(r, 200))
	case bytes.Contains(body, []byte(`"model":"user"`)):
		return completion(string(must(json.Marshal(object{"message": prose(r, 80), "done": bytes.Count(body, []byte(`"assistant"`)) == 9}))))
	}
	return completion(string(must(json.Marshal(object{"reason": prose(r, 120), "score": 1}))))
}

func completion(content string) []byte {
	return must(json.Marshal(object{"choices": []object{{"finish_reason": "stop", "message": object{"role": "assistant", "content": content}}}}))
}

// stream returns an answer in n events, of a word each.
func stream(r *rand.Rand, n int) []byte {
	var b bytes.Buffer
	id := fmt.Sprintf("chatcmpl-%016x%013x", r.Uint64(), r.Uint64()>>12)
	event := func(delta, finish string) {
		fmt.Fprintf(&b, `data: {"id":%q,"object":"chat.completion.chunk","created":1799000000,"model":"app","service_tier":"default",`+
			`"system_fingerprint":"fp_0123456789","choices":[{"index":0,"delta":%s,"logprobs":null,"finish_reason":%s}]}`+"\n\n", id, delta, finish)
	}
	event(`{"role":"assistant","content":""}`, "null")
	for _, word := range strings.SplitAfter(prose(r, 12*n), " ")[:n-2] {
		event(fmt.Sprintf(`{"content":%q}`, word), "null")
	}
	event("{}", `"stop"`)
	return append(b.Bytes(), "data: [DONE]\n\n"...)
}
