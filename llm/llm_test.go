package llm_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

// A mock gives one response, and keeps the last request.
type mock struct {
	url  string
	req  *http.Request
	body string
}

func newMock(t *testing.T, status int, body string, header ...string) *mock {
	m := new(mock)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		m.req, m.body = r, string(data)
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func ask(t *testing.T, cfg llm.Config) (llm.Reply, error) {
	t.Helper()
	model, err := llm.New(cfg)
	testkit.Must(t, err)
	return model.Complete(t.Context(), llm.Request{
		System:   "Be brief.",
		Messages: []llm.Message{{Role: "user", Content: "a<b"}},
		Schema:   json.RawMessage(`{"z":1,"a":2}`),
	})
}

func wantKind(t *testing.T, err error, want llm.Kind) *llm.Error {
	t.Helper()
	e, ok := errors.AsType[*llm.Error](err)
	if !ok || e.Kind != want {
		t.Fatalf("got %v, want %q", err, want)
	}
	return e
}

const openAIReply = `{"choices":[{"finish_reason":"stop","message":{"content":"hi"}}],
	"usage":{"prompt_tokens":10,"completion_tokens":3,"prompt_tokens_details":{"cached_tokens":4}}}`

func TestOpenAIRequest(t *testing.T) {
	m := newMock(t, 200, openAIReply)
	t.Setenv("OPENAI_BASE_URL", m.url+"/v1/")
	t.Setenv("OPENAI_API_KEY", "test-key-0000\n")
	reply, err := ask(t, llm.Config{Model: "openai:llama3:8b"})
	if want := (llm.Reply{Text: "hi", Usage: llm.Usage{Input: 10, Cached: 4, Output: 3}}); err != nil || reply != want {
		t.Errorf("got %+v, %v; want %+v", reply, err, want)
	}
	want := `{"model":"llama3:8b","messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"a<b"}],` +
		`"response_format":{"type":"json_schema","json_schema":{"name":"reply","strict":true,"schema":{"z":1,"a":2}}}}`
	if m.body != want || m.req.URL.Path != "/v1/chat/completions" || m.req.Header.Get("Authorization") != "Bearer test-key-0000" {
		t.Errorf("sent %s %v\n%s\nwant\n%s", m.req.URL, m.req.Header, m.body, want)
	}
	_, err = ask(t, llm.Config{Model: "openai:m", Temperature: new(0.0), MaxTokens: 9})
	testkit.Must(t, err)
	testkit.Contains(t, m.body, `"temperature":0`, `"max_completion_tokens":9`)
}

func TestKeyGoesOnlyWhereItWasMeantTo(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "test-key-0000")
	t.Setenv("OTHER_KEY", "other-key-1111")
	other := newMock(t, 200, openAIReply)
	for env, want := range map[string]string{"": "", "OTHER_KEY": "Bearer other-key-1111"} {
		_, err := ask(t, llm.Config{Model: "openai:m", BaseURL: other.url, APIKeyEnv: env})
		if got := other.req.Header.Get("Authorization"); err != nil || got != want {
			t.Errorf("with api_key_env %q it sent %q (%v), want %q", env, got, err, want)
		}
	}
	other.req = nil
	t.Setenv("OPENAI_BASE_URL", newMock(t, 307, "", "Location", other.url).url)
	if _, err := ask(t, llm.Config{Model: "openai:m"}); err == nil || other.req != nil {
		t.Errorf("it followed a redirect: %v", err)
	}
	other.req = nil
	_, err := ask(t, llm.Config{Model: "openai:m", BaseURL: other.url, APIKeyEnv: "UNSET_KEY"})
	if testkit.Contains(t, wantKind(t, err, llm.BadKey).Message, "set UNSET_KEY"); other.req != nil {
		t.Error("it called with no key")
	}
}

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		want   llm.Kind
	}{
		{200, `{"choices":[{"finish_reason":"length","message":{"content":""}}]}`, llm.CutOff},
		{200, `{"choices":[{"finish_reason":"stop","message":{"refusal":"No."}}]}`, llm.Refused},
		{200, `{"choices":[{"message":{"content":"{}"}}]}`, llm.Unfinished},
		{200, `{"choices":[]}`, llm.Unavailable},
		{200, `{"choices":[{"fini`, llm.Unavailable},
		{200, `{"error":{"code":429,"message":"slow down"}}`, llm.RateLimited},
		{200, `{"error":"model not loaded"}`, llm.Unavailable},
		{400, `{"error":{"code":400,"type":"exceed_context_size_error"}}`, llm.TooLong},
		{400, `{"error":{"code":"content_filter"}}`, llm.Refused},
		{402, ``, llm.QuotaSpent},
		{429, `{"error":{"type":"insufficient_quota"}}`, llm.QuotaSpent},
		{429, `{"error":{"code":"project_spend_limit_exceeded"}}`, llm.QuotaSpent},
		{502, `<html>Bad gateway</html>`, llm.Unavailable},
	} {
		_, err := ask(t, llm.Config{Model: "openai:m", BaseURL: newMock(t, test.status, test.body).url})
		_ = wantKind(t, err, test.want)
	}
}

func TestRetryHints(t *testing.T) {
	for want, header := range map[time.Duration]http.Header{
		250 * time.Millisecond: {"Retry-After-Ms": {"250"}, "Retry-After": {"1"}},
		3 * time.Second:        {"Retry-After": {"3"}},
		0:                      {"Retry-After": {"Mon, 02 Jan 2006 15:04:05 GMT"}},
	} {
		if got := llm.ResponseError(429, header, nil).RetryAfter; got != want {
			t.Errorf("%v gives %v, want %v", header, got, want)
		}
	}
	_ = wantKind(t, llm.ResponseError(500, http.Header{"X-Should-Retry": {"false"}}, nil), llm.Rejected)
}

func TestBadConfig(t *testing.T) {
	for want, cfg := range map[string]llm.Config{
		"no model is named":      {},
		"is not provider:model":  {Model: "gpt-5-mini"},
		`did you mean "openai"?`: {Model: "opneai:x"},
		"is not a URL":           {Model: "openai:x", BaseURL: "localhost:8080"},
		"temperature":            {Model: "openai:x", Temperature: new(-1.0)},
	} {
		_, err := llm.New(cfg)
		testkit.ErrorContains(t, err, want)
	}
}
