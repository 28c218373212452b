package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/mask"
)

// A provider implements one wire protocol. The client does everything else.
type provider interface {
	endpoint() endpoint.Endpoint
	// header returns the headers of every request. The key may be empty.
	header(cfg Config, keyEnv, key string) http.Header
	// encode returns the path below the base URL and the body of a request.
	encode(cfg Config, req Request) (path string, body any)
	// decode returns the text of a successful response, with an *Error if the reply is incomplete.
	decode(body []byte) (string, error)
}

type client struct {
	provider provider
	cfg      Config // Model has no provider prefix
	base     *url.URL
	header   http.Header
	secrets  mask.Secrets
	keyEnv   string
	// unready is why no call can be made, such as a missing key. A replay makes none.
	unready error
	// signIn, if set, gives each request its credentials.
	signIn func(req *http.Request, body []byte) error
	http   *http.Client
}

func newClient(cfg Config) (c *client, err error) {
	c = &client{cfg: cfg, http: endpoint.NewClient()}
	if c.provider, c.cfg.Model, err = findProvider(cfg.Model); err != nil {
		return nil, err
	}
	e := c.provider.endpoint()
	if c.base, err = e.URL(cfg.BaseURL); err != nil {
		return nil, err
	}
	official := strings.TrimSuffix(c.base.String(), "/") == e.DefaultURL
	usual := cfg.BaseURL == "" || official
	var key string
	switch {
	case cfg.APIKeyEnv != "":
		c.keyEnv, key = endpoint.Getenv(cfg.APIKeyEnv)
	case usual:
		c.keyEnv, key = endpoint.Getenv(e.KeyEnvs...)
	default:
		c.keyEnv = "api_key_env"
	}
	p, isCloud := c.provider.(cloud)
	if isCloud {
		c.unready = p.located(official)
	}
	if key == "" && isCloud && usual && cfg.APIKeyEnv == "" {
		c.signIn, c.keyEnv = p.signIn, p.credentials()
		c.secrets.AddEnv(os.Environ())
	} else if key == "" && (official || cfg.APIKeyEnv != "") {
		c.unready = &Error{Kind: BadKey, Message: "no API key; set " + c.keyEnv}
	}
	if _, ok := c.provider.(bedrock); ok {
		c.cfg.SchemaIn = cmp.Or(cfg.SchemaIn, inPrompt) // many of its models refuse a schema
	}
	c.secrets.Add(key)
	if c.header = c.provider.header(cfg, c.keyEnv, key); cfg.APIKeyHeader != "" {
		c.header = c.provider.header(cfg, c.keyEnv, "")
		c.header.Set(cfg.APIKeyHeader, key)
	}
	maps.DeleteFunc(c.header, func(_ string, values []string) bool { return values[0] == "" })
	c.header.Set("Content-Type", "application/json")
	c.header.Set("User-Agent", "assay")
	if usual && !isCloud {
		c.addEnvHeaders(strings.ToUpper(e.Name))
	}
	return c, nil
}

// addEnvHeaders adds the headers that the provider's SDKs take from the environment.
func (c *client) addEnvHeaders(prefix string) {
	lines := os.Getenv(prefix + "_CUSTOM_HEADERS")
	if prefix == "OPENAI" {
		lines = "OpenAI-Organization:" + os.Getenv("OPENAI_ORG_ID") + "\nOpenAI-Project:" + os.Getenv("OPENAI_PROJECT_ID") + "\n" + lines
	}
	for line := range strings.Lines(lines) {
		if name, value, _ := strings.Cut(line, ":"); !text.Blank(value) {
			c.header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
			c.secrets.Add(value)
		}
	}
}

func bearer(key string) string {
	if key == "" {
		return ""
	}
	return "Bearer " + key
}

// CloseIdleConnections keeps a suite from leaking connection goroutines.
func (c *client) CloseIdleConnections() { c.http.CloseIdleConnections() }

func (c *client) Complete(ctx context.Context, req Request) (reply Reply, err error) {
	if err := CheckAttachments(c, req); err != nil {
		return Reply{}, err
	}
	path, body := c.provider.encode(c.cfg, c.cfg.placeSchema(req))
	err = c.post(ctx, path, body, c.decodeInto(&reply))
	return reply, err
}

// decodeInto returns a function that reads a successful response into reply.
func (c *client) decodeInto(reply *Reply) func([]byte) error {
	return func(data []byte) (err error) {
		reply.Usage = Usage(endpoint.ResponseUsage(data))
		reply.Text, err = c.provider.decode(data)
		return err
	}
}

// post sends body and hands a successful response to decode. No credential
// reaches decode or the error, even from a server that echoes one.
func (c *client) post(ctx context.Context, path string, body any, decode func([]byte) error) error {
	if c.unready != nil {
		return c.unready
	}
	data, err := c.cfg.marshal(body)
	if err != nil {
		return &Error{Kind: Rejected, Message: err.Error()}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath(path).String(), bytes.NewReader(data))
	if err != nil {
		return &Error{Kind: Rejected, Message: "the base URL and the model's name make no valid URL"}
	}
	req.Header = c.header.Clone()
	if c.signIn != nil {
		if err := c.signIn(req, data); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	secrets := c.secrets.Clone()
	secrets.AddRequest(req)

	resp, data, err := c.do(req)
	if err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return &Error{Kind: Unavailable, Message: secrets.Scrub(err.Error())}
	}
	secrets.AddHeader(resp.Header)
	return c.read(resp.StatusCode, resp.Header, secrets.Scrub(string(data)), decode)
}

// read hands a successful response to decode. Its error is an *Error, with any remedy.
func (c *client) read(status int, header http.Header, body string, decode func([]byte) error) error {
	e := ResponseError(status, header, []byte(body))
	if e == nil {
		err := decode([]byte(body))
		if err == nil {
			return nil
		}
		if e, _ = errors.AsType[*Error](err); e == nil {
			return &Error{Kind: Unavailable, Status: status, Message: "the response is not what this provider sends: " + wording.Quote(body)}
		}
	}
	if remedy := c.remedy(e); remedy != "" {
		e.Message += "; " + remedy
	}
	return e
}

func (c *client) do(req *http.Request) (*http.Response, []byte, error) {
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	data, err := endpoint.ReadReply(resp.Body)
	return resp, data, err
}
