package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

func (m *mock) wantRequest(t *testing.T, path, body string, header ...string) {
	t.Helper()
	if m.req.URL.RequestURI() != path || m.body != body {
		t.Errorf("sent %s\n%s\nwant %s\n%s", m.req.URL, m.body, path, body)
	}
	for i := 0; i < len(header); i += 2 {
		if got := m.req.Header.Get(header[i]); got != header[i+1] {
			t.Errorf("%s is %q, want %q", header[i], got, header[i+1])
		}
	}
}

func TestAnthropic(t *testing.T) {
	m := newMock(t, 200, `{"stop_reason":"end_turn","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"hi"}],
		"usage":{"input_tokens":5,"cache_read_input_tokens":3,"cache_creation_input_tokens":2,"output_tokens":7}}`)
	t.Setenv("ANTHROPIC_BASE_URL", m.url)
	t.Setenv("ANTHROPIC_API_KEY", "test-key-0000")
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "test-token-0000")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Team: search\nX-Other: 1")
	reply, err := ask(t, llm.Config{Model: "anthropic:claude"})
	if want := (llm.Reply{Text: "hi", Usage: llm.Usage{Input: 10, Cached: 3, CacheWrite: 2, Output: 7}}); err != nil || reply != want {
		t.Errorf("got %+v, %v; want %+v", reply, err, want)
	}
	const body = `{"model":"claude","max_tokens":8192,"system":"Be brief.","messages":[{"role":"user","content":"a<b"}],%s` +
		`"output_config":{"format":{"type":"json_schema","schema":{"z":1,"a":2}}}}`
	m.wantRequest(t, "/v1/messages", fmt.Sprintf(body, ""), "X-Api-Key", "test-key-0000", "Authorization", "", "Anthropic-Version", "2026-10-21", "X-Team", "search")

	t.Setenv("ANTHROPIC_API_KEY", "")
	_, err = ask(t, llm.Config{Model: "anthropic:claude", Temperature: new(0.0)})
	testkit.Must(t, err)
	m.wantRequest(t, "/v1/messages", fmt.Sprintf(body, `"temperature":0,`), "Authorization", "Bearer test-token-0000", "Anthropic-Version", "2023-06-01")
}

func TestGemini(t *testing.T) {
	m := newMock(t, 200, `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"hm","thought":true},{"text":"hi"}]}}],
		"usageMetadata":{"promptTokenCount":10,"cachedContentTokenCount":4,"candidatesTokenCount":2,"thoughtsTokenCount":5}}`)
	t.Setenv("GOOGLE_GEMINI_BASE_URL", m.url)
	t.Setenv("GOOGLE_GENAI_API_VERSION", "")
	t.Setenv("GOOGLE_API_KEY", "test-key-0000")
	t.Setenv("GEMINI_API_KEY", "other-key-1111")
	reply, err := ask(t, llm.Config{Model: "gemini:models/flash", Extra: json.RawMessage(`{"generationConfig":{"seed":1}}`)})
	if want := (llm.Reply{Text: "hi", Usage: llm.Usage{Input: 10, Cached: 4, Output: 7}}); err != nil || reply != want {
		t.Errorf("got %+v, %v; want %+v", reply, err, want)
	}
	m.wantRequest(t, "/v1/models/flash:generateContent", `{"contents":[{"role":"user","parts":[{"text":"a<b"}]}],`+
		`"generationConfig":{"responseJsonSchema":{"z":1,"a":2},"responseMimeType":"application/json","seed":1},`+
		`"systemInstruction":{"parts":[{"text":"Be brief."}]}}`, "X-Goog-Api-Key", "test-key-0000")
}

func TestCompatibleServers(t *testing.T) {
	m := newMock(t, 200, openAIReply)
	t.Setenv("AZURE_OPENAI_API_KEY", "test-key-0000")
	_, err := ask(t, llm.Config{
		Model: "openai:m", BaseURL: m.url + "/openai/deployments/m?api-version=1", APIKeyEnv: "AZURE_OPENAI_API_KEY", APIKeyHeader: "api-key",
		MaxTokens: 9, MaxTokensField: "max_tokens",
	})
	testkit.Must(t, err)
	m.wantRequest(t, "/openai/deployments/m/chat/completions?api-version=1", m.body, "Api-Key", "test-key-0000", "Authorization", "")
	testkit.Contains(t, m.body, `"max_tokens":9`)
	testkit.Lacks(t, m.body, "max_completion_tokens")
}

func TestQuotaIsNoRateLimit(t *testing.T) {
	const gemini = `{"error":{"code":429,"details":[{"violations":[{"quotaId":"RequestsPer%sPerProject"}]},{"retryDelay":"45.8s"}]}}`
	if e := wantKind(t, llm.ResponseError(429, nil, fmt.Appendf(nil, gemini, "Minute")), llm.RateLimited); e.RetryAfter != 45800*time.Millisecond {
		t.Errorf("the delay is %v", e.RetryAfter)
	}
	for _, body := range []string{fmt.Sprintf(gemini, "Day"), `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`} {
		_ = wantKind(t, llm.ResponseError(429, nil, []byte(body)), llm.QuotaSpent)
	}
}

func TestEmbeddings(t *testing.T) {
	for model, test := range map[string]struct{ path, request, response string }{
		"openai:e": {"/embeddings", `"input":["a","b"]`, `{"data":[{"index":1,"embedding":[0,1]},{"index":0,"embedding":[1,0]}]}`},
		"gemini:e": {"/v1/models/e:batchEmbedContents", `"model":"models/e"`, `{"embeddings":[{"values":[1,0]},{"values":[0,1]}]}`},
	} {
		m := newMock(t, 200, test.response)
		e, err := llm.NewEmbedder(llm.Config{Model: model, BaseURL: m.url})
		testkit.Must(t, err)
		if got, _, err := e.Embed(t.Context(), []string{"a", "b"}); err != nil || !reflect.DeepEqual(got, [][]float32{{1, 0}, {0, 1}}) {
			t.Errorf("%s: got %v, %v", model, got, err)
		}
		testkit.Contains(t, m.req.URL.Path+m.body, test.path, test.request)
	}
	_, err := llm.NewEmbedder(llm.Config{Model: "anthropic:e"})
	testkit.ErrorContains(t, err, "has no embeddings")
}

func TestRealBodies(t *testing.T) {
	type row struct {
		API, Kind, Body, Source string
		Status                  int
		Text                    string
	}
	kinds := map[string]llm.Kind{
		"truncated": llm.CutOff, "refusal": llm.Refused, "tool_call": llm.Unfinished,
		"http_400": llm.Rejected, "http_401": llm.BadKey, "http_404": llm.UnknownModel,
		"http_429": llm.RateLimited, "http_500": llm.Unavailable, "http_502": llm.Unavailable,
	}
	tried := 0
	for _, r := range testkit.RealRows[row](t, "http-bodies/bodies.jsonl") {
		if r.API == "openai-responses" || strings.HasSuffix(r.Kind, "_sse") {
			continue // Assay asks for neither
		}
		tried++
		want, fails := kinds[r.Kind]
		for says, kind := range map[string]llm.Kind{"prompt is too long": llm.TooLong, "API key not valid": llm.BadKey, "invalid model ID": llm.UnknownModel} {
			if fails && strings.Contains(r.Body, says) {
				want = kind
			}
		}
		if strings.Contains(r.Body, `"batches/`) { // the receipt of another endpoint, which must not pass for a blank reply
			want, fails, r.Text = llm.Unavailable, true, ""
		}
		provider, _, _ := strings.Cut(r.API, "-")
		reply, err := ask(t, llm.Config{Model: provider + ":m", BaseURL: newMock(t, r.Status, r.Body).url})
		e, _ := errors.AsType[*llm.Error](err)
		if fails != (err != nil) || fails && (e == nil || e.Kind != want) || r.Status == 200 && (reply.Text != r.Text || reply.Usage.Input == 0 && want != llm.Unavailable) {
			t.Errorf("%s (%s): got %+v, %v; want %q", r.Source, r.Kind, reply, err, r.Text)
		}
	}
	t.Log(tried, "bodies")
}

// Your own SDK goes where this function makes up a reply.
func ExampleFunc() {
	mine := llm.Func(func(_ context.Context, req llm.Request) (llm.Reply, error) {
		return llm.Reply{Text: "You said: " + req.Messages[0].Content}, nil
	})
	model, _ := llm.New(llm.Config{Model: "acme:large-2", Client: mine})
	reply, _ := model.Complete(context.Background(), llm.Request{Messages: []llm.Message{{Role: "user", Content: "hello"}}})
	fmt.Println(reply.Text)
	// Output: You said: hello
}
