package interop

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/interop/mock"
)

// The other tests take the mock's silence as proof, so it must notice a stray key and a stray call.
func TestMockNotices(t *testing.T) {
	providers := mock.Start(t)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(testkit.ReadFile(t, providers.CAFile)))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	post := func(url string) {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader("{}"))
		testkit.Must(t, err)
		req.Header.Set("Authorization", "Bearer "+mock.Keys["OPENAI_API_KEY"])
		if resp, err := transport.RoundTrip(req); err == nil {
			resp.Body.Close()
		}
	}

	post("https://api.openai.com/v1/responses")
	post("https://api.openai.com/v1/messages")
	post("https://api.anthropic.com/v1/messages")
	providers.Leave()
	post("https://api.openai.com/v1/responses")

	wantEqual(t, "what reached the mock", mock.Calls{
		"OpenAI responses":                                 1,
		"Not Found: POST api.openai.com/v1/messages":       1,
		"Unauthorized: POST api.anthropic.com/v1/messages": 1,
		"a connection to api.openai.com":                   1,
	}, providers.Take())
}
