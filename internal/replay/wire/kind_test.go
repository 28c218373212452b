package wire_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/replay/wire"
	"example.com/assay/internal/testkit"
)

// request builds a request from a line such as "POST http://host/path". It is never sent.
func request(t testing.TB, line, header, body string) *http.Request {
	method, url, _ := strings.Cut(line, " ")
	if strings.HasPrefix(url, "/") {
		url = "http://app.test" + url
	}
	req, err := http.NewRequest(method, url, strings.NewReader(body))
	testkit.Must(t, err)
	if name, value, ok := strings.Cut(header, ": "); ok {
		req.Header.Set(name, value)
	}
	return req
}

func form(names ...string) (body string) {
	for _, name := range names {
		body += "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\nx\r\n"
	}
	return body + "--b--\r\n"
}

func TestKindOf(t *testing.T) {
	const (
		chat      = `"messages": [{"role": "user", "content": "grant_type=x"}]`
		multipart = "Content-Type: multipart/form-data; boundary=b"
		upgrade   = "Upgrade: websocket"
	)
	for want, tests := range map[wire.Kind][]struct{ line, header, body string }{
		wire.Model: {
			{line: "DELETE https://api.openai.com/v1/files/file-1"},
			{line: "POST /foo/chat/completions"},
			{line: "POST /v1/chat/completions", header: "Upgrade: h2c"},
			{line: "POST /v1/responses"},
			{line: "GET /gateway/responses/resp_1"},
			{line: "POST /v1/embeddings"},
			{line: "POST /openai/deployments/d/embeddings"},
			{line: "POST /v1beta/models/m:streamGenerateContent?alt=sse"},
			{line: "POST /model/arn:aws:bedrock:r:1:profile%2Fp/converse"},
			{line: "GET /v1/models"},
			{line: "POST /v1/messages", body: `{"model": "m"}`},
			{line: "POST /api/chat", body: `{"model": "m"}`},
			{line: "POST /ask", body: ` {` + chat + `, "model": "m"}`},
			{line: "POST /rank", body: `{"model": "m", "query": "q", "documents": []}`},
			{line: "POST /hear", header: multipart, body: form("file", "model")},
		},
		wire.Likely: {
			{line: "POST /ask", body: `{` + chat + `}`},
			{line: "POST /api/chat", body: `{` + chat + `}`},
			{line: "POST /completion", body: `{"prompt": "hi", "model": ""}`},
		},
		wire.Other: {
			{line: "PUT /cars/7", body: `{"model": "Golf"}`},
			{line: "POST /cars", body: `{"model": "Golf", "text": "as new", "query": "red"}`},
			{line: "POST /cars", header: multipart, body: form("model", "year")},
			{line: "POST /v1/models", body: `{"name": "Golf"}`},
			{line: "GET /v1/responses"},
			{line: "POST /v1/messages", body: `{"to": "+1555", "messages": [{"text": "hi"}]}`},
			{line: "POST /messages", body: `{"jsonrpc": "2.0", "method": "tools/call", "params": {"model": "m", "prompt": "p"}}`},
			{line: "POST /v1/traces", body: `{"resourceSpans": []}`},
			{line: "POST /notes", body: `{"note": "a&grant_type=x"}`},
			{line: "POST /ask", body: `{"model": "m", "mess`},
			{line: "GET /realtime/v1/websocket", header: upgrade},
			{line: "POST /shop.Cart/Add", header: "Content-Type: application/grpc"},
		},
		wire.Token: {
			{line: "POST /token", body: "client_id=a&grant_type=client_credentials"},
			{line: "POST https://api.anthropic.com/v1/exchange", body: `{"grant_type": "refresh_token"}`},
			{line: "GET /auth?grant_type=client_credentials"},
			{line: "GET /metadata/identity/oauth2/token"},
			{line: "POST /tenant/oauth2/v2.0/token"},
			{line: "POST /v1/projects/-/serviceAccounts/a:generateAccessToken"},
		},
		wire.Trace: {
			{line: "POST /v1/traces/ingest", body: `{"data": []}`},
			{line: "POST https://api.anthropic.com/api/event_logging/batch"},
		},
		wire.Socket: {
			{line: "GET https://api.x.ai/anything", header: upgrade},
			{line: "GET /v1/realtime?model=m", header: upgrade},
			{line: "GET /v1/responses", header: upgrade},
			{line: "GET /ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent", header: upgrade},
			{line: "POST https://aiplatform.googleapis.com/a.B/C", header: "Content-Type: application/grpc+proto"},
			{line: "POST /model/m/invoke-with-bidirectional-stream", header: "Content-Type: application/vnd.amazon.eventstream"},
		},
	} {
		for _, test := range tests {
			if got := wire.KindOf(request(t, test.line, test.header, test.body), []byte(test.body)); got != want {
				t.Errorf("%v is of kind %d, want %d", test, got, want)
			}
		}
	}
}

func TestReadable(t *testing.T) {
	const unknown, large = -1, 1 << 30
	for _, test := range []struct {
		line, header string
		size         int64
		want         bool
	}{
		{"PUT /photo", "Content-Type: image/png", 100, true},
		{"PUT /photo", "Content-Type: image/png", large, false},
		{"POST /photo", "Content-Type: multipart/form-data; boundary=b", large, false},
		{"POST /feed", "Content-Type: application/x-ndjson", unknown, false},
		{"POST /ask", "Content-Type: application/json; charset=utf-8", unknown, true},
		{"POST /v1/audio/transcriptions", "", large, true},
		{"POST https://api.openai.com/v1/files", "", large, true},
		{"POST https://api.openai.com/a.B/C", "Content-Type: application/grpc", 100, false},
		{"GET /live", "Upgrade: websocket", 0, false},
	} {
		req := request(t, test.line, test.header, "")
		req.Body, req.ContentLength = io.NopCloser(strings.NewReader("")), test.size
		if got := wire.Readable(req); got != test.want {
			t.Errorf("%v: got %v", test, got)
		}
	}
}

func TestIsProvider(t *testing.T) {
	for want, hosts := range map[bool]string{
		true: `api.openai.com:443 API.Anthropic.com. eu.api.openai.com acme.openai.azure.com acme.services.ai.azure.com
			us-east5-aiplatform.googleapis.com aiplatform.eu.rep.googleapis.com bedrock-runtime.us-east-1.amazonaws.com
			bedrock-mantle.us-east-1.api.aws vpce-1.bedrock-runtime.us-east-1.vpce.amazonaws.com`,
		false: `oauth2.googleapis.com storage.googleapis.com sts.amazonaws.com s3.us-east-1.amazonaws.com huggingface.co
			bedrock-runtime.s3.amazonaws.com bedrock-runtime.s3.us-east-1.amazonaws.com login.microsoftonline.com
			api.openai.com.example.test notopenrouter.ai localhost:11434 [::1]:80`,
	} {
		for host := range strings.FieldsSeq(hosts) {
			if wire.IsProvider(host) != want {
				t.Errorf("IsProvider(%s) is not %v", host, want)
			}
		}
	}
}

func TestEndpointAndModel(t *testing.T) {
	const vertex = "/v1/projects/p/locations/l"
	for _, test := range []struct {
		base, rest, model string
		unknown           bool
	}{
		{base: "", rest: "/chat/completions"},
		{base: "/v1", rest: "/chat/completions"},
		{base: "/foo", rest: "/chat/completions"},
		{base: "/foo", rest: "/embeddings"},
		{base: "/gateway/v1", rest: "/responses"},
		{base: "/v1", rest: "/responses/resp_1/cancel"},
		{base: "/v1beta/openai", rest: "/embeddings"},
		{base: "/v1/account/gateway/anthropic/v1", rest: "/messages"},
		{base: "/v1", rest: "/threads/t/messages"},
		{base: "/ollama", rest: "/api/chat"},
		{base: "/v1", rest: "/models"},
		{base: "/models", rest: "/chat/completions"},
		{base: "/serving-endpoints", rest: "/chat/completions"},
		{base: vertex + "/endpoints/openapi", rest: "/chat/completions"},
		{base: "/openai", rest: "/deployments/v1/chat/completions", model: "v1"},
		{base: "/v1", rest: "/engines/e/completions", model: "e"},
		{base: "/v1beta", rest: "/models/g-2.5:generateContent", model: "g-2.5"},
		{base: vertex, rest: "/publishers/anthropic/models/c@1:streamRawPredict", model: "c@1"},
		{base: vertex, rest: "/endpoints/7:predict", model: "7"},
		{base: "/bedrock", rest: "/model/arn:aws:bedrock:r:1:profile/p-v1:0/converse-stream", model: "arn:aws:bedrock:r:1:profile/p-v1:0"},
		{base: "", rest: "/serving-endpoints/s/invocations", model: "s"},
		{base: "/models/x/v1", rest: "/chat/completions", model: "x"},
		{base: "/models/x/v1", rest: "/messages", model: "x"},
		{base: "/hf-inference/models/org/x/v1", rest: "/chat/completions", model: "org/x"},
		{base: "/api/v2", rest: "/rooms/7/messages", unknown: true},
		{base: "", rest: "/rooms/7/messages", unknown: true},
	} {
		path := test.base + test.rest
		if base, rest, known := wire.Endpoint(path); base != test.base || rest != test.rest || known == test.unknown {
			t.Errorf("Endpoint(%s) = %q, %q, %v", path, base, rest, known)
		}
		if got := wire.ModelIn(path); got != test.model {
			t.Errorf("ModelIn(%s) = %q, want %q", path, got, test.model)
		}
	}
}

func TestEndpointLosesNothing(t *testing.T) {
	segments := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("v1 openai chat completions models model m:generateContent converse deployments messages api x")), 1, 6)
	testkit.Check(t, func(t *rapid.T) {
		path := "/" + strings.Join(segments.Draw(t, "segments"), "/")
		if base, rest, _ := wire.Endpoint(path); base+rest != path || !strings.HasPrefix(rest, "/") {
			t.Fatalf("%s is split into %q and %q", path, base, rest)
		}
	})
}

func BenchmarkKindOf(b *testing.B) {
	body := []byte(`{"messages":[` + strings.Repeat(`{"role":"user","content":"`+strings.Repeat("word ", 200)+`"},`, 100) + `{}],"model":"m"}`)
	for _, path := range []string{"/v1/chat/completions", "/v1/responses", "/v1/messages", "/ask"} {
		req := request(b, "POST "+path, "", "")
		b.Run(path[1:], func(b *testing.B) {
			for b.Loop() {
				if wire.KindOf(req, body) != wire.Model {
					b.Fatal("not a model call")
				}
			}
		})
	}
}
