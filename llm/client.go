package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/secret"
	"example.com/assay/internal/text"
)

// maxBody bounds a response, far above any real reply.
const maxBody = 64 << 20

// A provider is one wire protocol. All else is the client's.
type provider interface {
	// defaults says where the provider is and how it takes a key.
	defaults() endpoint
	// encode returns the path below the base URL and the body of a request.
	encode(cfg Config, req Request) (path string, body any)
	// decode reads the body of a successful response.
	decode(body []byte) (Reply, error)
}

type endpoint struct {
	baseURL, baseURLEnv string
	keyEnvs             []string // the first that is set wins
	authorize           func(h http.Header, key string)
}

type client struct {
	provider provider
	cfg      Config
	base     *url.URL
	header   http.Header
	keyEnv   string
	needsKey bool // there is none, and this server is known to want one
	http     *http.Client
}

func newClient(p provider, cfg Config) (Model, error) {
	e := p.defaults()
	base := cmp.Or(cfg.BaseURL, strings.TrimSpace(os.Getenv(e.baseURLEnv)), e.baseURL)
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value is not shown, as a URL can hold a key.
		return nil, fmt.Errorf("base_url or %s is not a URL; write it like %s", e.baseURLEnv, e.baseURL)
	}
	c := &client{provider: p, cfg: cfg, base: u, keyEnv: "api_key_env", http: newHTTPClient()}
	if cfg.APIKeyEnv != "" {
		e.keyEnvs = []string{cfg.APIKeyEnv}
	} else if cfg.BaseURL != "" && cfg.BaseURL != e.baseURL {
		e.keyEnvs = nil
	}
	var key string
	for _, name := range e.keyEnvs {
		if key == "" {
			c.keyEnv, key = name, strings.TrimSpace(os.Getenv(name))
		}
	}
	c.needsKey = key == "" && (base == e.baseURL || cfg.APIKeyEnv != "")
	c.header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"assay"}}
	if key != "" {
		e.authorize(c.header, key)
	}
	return c, nil
}

func newHTTPClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 1024, // the default of 2 would reconnect for most concurrent calls
			IdleConnTimeout:     90 * time.Second,
		},
		// A redirect would carry the key to a host that the user did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// CloseIdleConnections lets a suite leave no goroutine behind.
func (c *client) CloseIdleConnections() { c.http.CloseIdleConnections() }

func (c *client) Complete(ctx context.Context, req Request) (reply Reply, err error) {
	path, body := c.provider.encode(c.cfg, req)
	err = c.post(ctx, path, body, func(data []byte) (err error) {
		reply, err = c.provider.decode(data)
		return err
	})
	if e, ok := errors.AsType[*Error](err); ok && e.Kind == CutOff && c.cfg.MaxTokens > 0 {
		e.Message += fmt.Sprintf("; max_tokens is %d", c.cfg.MaxTokens)
	}
	return reply, err
}

// post sends body and hands a successful response to decode. No credential
// reaches decode or the error, even from a server that echoes one.
func (c *client) post(ctx context.Context, path string, body any, decode func([]byte) error) error {
	if c.needsKey {
		return &Error{Kind: BadKey, Message: "no API key; set " + c.keyEnv}
	}
	data, err := json.Marshal(body, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return &Error{Kind: Rejected, Message: err.Error()}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath(path).String(), bytes.NewReader(data))
	if err != nil {
		return &Error{Kind: Rejected, Message: "the base URL and the model's name make no valid URL"}
	}
	req.Header = c.header.Clone()
	var secrets secret.Set
	secrets.AddRequest(req)

	resp, data, err := c.do(req)
	if err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return &Error{Kind: Unavailable, Message: secrets.Scrub(err.Error())}
	}
	secrets.AddHeader(resp.Header)
	data = []byte(secrets.Scrub(string(data)))
	if e := ResponseError(resp.StatusCode, resp.Header, data); e != nil {
		if e.Kind == BadKey {
			e.Message += "; check " + c.keyEnv
		}
		return e
	}
	err = decode(data)
	if _, named := errors.AsType[*Error](err); err != nil && !named {
		return &Error{Kind: Unavailable, Status: resp.StatusCode, Message: "the response is not a completion: " + text.Quote(string(data))}
	}
	return err
}

func (c *client) do(req *http.Request) (*http.Response, []byte, error) {
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxBody))
	return resp, data, err
}

// unmarshal is lenient about what real servers get wrong and no verdict rests on.
func unmarshal(data []byte, v any) error {
	return json.Unmarshal(data, v, jsontext.AllowInvalidUTF8(true))
}
