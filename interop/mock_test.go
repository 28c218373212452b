package interop

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"example.com/assay/internal/testkit"
)

// scripts names the file in testdata that holds each API's replies.
var scripts = map[string]string{
	"/v1/chat/completions":            "chat",
	"/v1/responses":                   "responses",
	"/v1/messages":                    "anthropic",
	"/v1/models/mock:generateContent": "gemini",
	"/v1/interactions":                "interactions",
	"/model/mock/converse":            "converse",
}

// mockProviders serves each script in a loop, and returns the variables that send the SDKs there.
func mockProviders(t *testing.T) []string {
	mux := http.NewServeMux()
	for path, name := range scripts {
		var replies []json.RawMessage
		testkit.Must(t, json.Unmarshal([]byte(testkit.ReadFile(t, "testdata/"+name+".json")), &replies))
		var served atomic.Int64
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(replies[int(served.Add(1)-1)%len(replies)])
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return []string{
		"OPENAI_BASE_URL=" + server.URL + "/v1", "OPENAI_API_KEY=mock",
		"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=mock",
		"GOOGLE_GEMINI_BASE_URL=" + server.URL, "GEMINI_API_KEY=mock",
		"AWS_ENDPOINT_URL=" + server.URL, "AWS_ACCESS_KEY_ID=mock", "AWS_SECRET_ACCESS_KEY=mock", "AWS_DEFAULT_REGION=us-east-1",
	}
}
