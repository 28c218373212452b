// Package endpoint holds what Assay's model clients and its recording proxy both
// know about providers: their addresses, the environment variables that their SDKs
// read, and how to read their replies and token counts.
package endpoint

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// An Endpoint is a provider's address and credentials.
type Endpoint struct {
	Name, DefaultURL string
	// In each list of environment variables, the first that is set wins.
	URLEnvs, KeyEnvs []string
}

// The providers.
var (
	OpenAI    = Endpoint{"openai", "https://api.openai.com/v1", []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"}, []string{"OPENAI_API_KEY"}}
	Anthropic = Endpoint{"anthropic", "https://api.anthropic.com", []string{"ANTHROPIC_BASE_URL"}, []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}}
	Gemini    = Endpoint{"gemini", "https://generativelanguage.googleapis.com", []string{"GOOGLE_GEMINI_BASE_URL"}, []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}}
)

// URL returns the base URL: given, or else the environment's, or else the default.
func (e Endpoint) URL(given string) (*url.URL, error) {
	source, fromEnv := Getenv(e.URLEnvs...)
	if given != "" {
		source = "base_url"
	}
	u, err := url.Parse(cmp.Or(given, fromEnv, e.DefaultURL))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value is not shown, as a URL can hold a key.
		return nil, fmt.Errorf("%s is not a URL; write it like %s", source, e.DefaultURL)
	}
	return u, nil
}

// Getenv returns the name and value of the first variable that is set. If none is,
// name lists them all, for an error message.
func Getenv(names ...string) (name, value string) {
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return name, value
		}
	}
	return strings.Join(names, " or "), ""
}

// NewTransport returns a transport for many concurrent calls.
func NewTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 1024, // the default of 2 would reconnect for most concurrent calls
		IdleConnTimeout:     90 * time.Second,
		WriteBufferSize:     32 << 10, // so that a usual prompt, or a reply, takes one system call
		ReadBufferSize:      32 << 10,
	}
}

// NewClient returns an HTTP client for many concurrent calls that carry a key.
func NewClient() *http.Client {
	return &http.Client{
		Transport: NewTransport(),
		// A redirect would carry the key to a host that the user did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// CloseIdle calls CloseIdleConnections on each client that has that method, so
// that a run leaks no goroutines.
func CloseIdle(clients ...any) {
	for _, c := range clients {
		if c, ok := c.(interface{ CloseIdleConnections() }); ok {
			c.CloseIdleConnections()
		}
	}
}
