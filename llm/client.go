package llm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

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
	needsKey bool // no key is set, and the server is known to require one
	http     *http.Client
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
	c.needsKey = key == "" && (official || cfg.APIKeyEnv != "")
	c.secrets.Add(key)
	if c.header = c.provider.header(cfg, c.keyEnv, key); cfg.APIKeyHeader != "" {
		c.header = c.provider.header(cfg, c.keyEnv, "")
		c.header.Set(cfg.APIKeyHeader, key)
	}
	maps.DeleteFunc(c.header, func(_ string, values []string) bool { return values[0] == "" })
	c.header.Set("Content-Type", "application/json")
	c.header.Set("User-Agent", "assay")
	if usual {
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
	path, body := c.provider.encode(c.cfg, req)
	err = c.post(ctx, path, body, c.decodeInto(&reply))
	return reply, err
}

// decodeInto returns a function that reads a successful response into reply.
func (c *client) decodeInto(reply *Reply) func([]byte) error {
	return func(data []byte) (err error) {
		reply.Usage = Usage(endpoint.ResponseUsage(data))
		reply.Text, err = c.provider.decode(data)
		if e, ok := errors.AsType[*Error](err); ok && e.Kind == CutOff && c.cfg.MaxTokens > 0 {
			e.Message += fmt.Sprintf("; max_tokens is %d, so raise it", c.cfg.MaxTokens)
		} else if ok && e.Kind == CutOff {
			e.Message += "; set a higher max_tokens"
		}
		return err
	}
}

// marshal returns the bytes of a request's body.
func (c *client) marshal(body any) ([]byte, error) {
	data, err := json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil && c.cfg.Extra != nil {
		return merge(data, c.cfg.Extra)
	}
	return data, err
}

// post sends body and hands a successful response to decode. No credential
// reaches decode or the error, even from a server that echoes one.
func (c *client) post(ctx context.Context, path string, body any, decode func([]byte) error) error {
	if c.needsKey {
		return &Error{Kind: BadKey, Message: "no API key; set " + c.keyEnv}
	}
	data, err := c.marshal(body)
	if err != nil {
		return &Error{Kind: Rejected, Message: err.Error()}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath(path).String(), bytes.NewReader(data))
	if err != nil {
		return &Error{Kind: Rejected, Message: "the base URL and the model's name make no valid URL"}
	}
	req.Header = c.header.Clone()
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

// read hands a successful response to decode, and returns an *Error for any other.
func (c *client) read(status int, header http.Header, body string, decode func([]byte) error) error {
	data := []byte(body)
	if e := ResponseError(status, header, data); e != nil {
		if e.Kind == BadKey {
			e.Message += "; check " + c.keyEnv
		}
		return e
	}
	err := decode(data)
	if _, named := errors.AsType[*Error](err); err != nil && !named {
		return &Error{Kind: Unavailable, Status: status, Message: "the response is not what this provider sends: " + wording.Quote(body)}
	}
	return err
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

// unmarshal accepts invalid UTF-8, which real servers send and which affects no verdict.
func unmarshal(data []byte, v any) error {
	return json.Unmarshal(data, v, jsontext.AllowInvalidUTF8(true))
}

// merge merges the JSON object over into base. Members stay as raw JSON, so that a
// schema keeps the order of its properties.
func merge(base, over []byte) ([]byte, error) {
	var members, more map[string]jsontext.Value
	if jsontext.Value(base).Kind() != '{' || jsontext.Value(over).Kind() != '{' {
		return over, nil
	}
	err := errors.Join(json.Unmarshal(base, &members), json.Unmarshal(over, &more))
	for name, value := range more {
		if err == nil {
			members[name], err = merge(members[name], value)
		}
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(members, json.Deterministic(true))
}
