package apps

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/replay"
)

// A proxy records and replays the model calls of command targets. Each run of a
// program gets base URLs that contain a secret token. The token is valid only
// during that run, and requests can reach only the configured providers.
type proxy struct {
	upstream map[string]*url.URL // by provider
	keys     []string            // NAME=value placeholders for the API keys that are not set

	mu      sync.Mutex
	server  *http.Server
	url     string
	clients map[string]client // by token
}

// A client is one run of a program.
type client struct {
	ctx      context.Context
	tape     *replay.Tape
	requests *sync.WaitGroup
}

var providers = []endpoint.Endpoint{endpoint.OpenAI, endpoint.Anthropic, endpoint.Gemini}

// newProxy returns a proxy for a program. env holds the variables that the target
// sets, which can override the providers' URLs and keys.
func newProxy(env map[string]string) (*proxy, error) {
	p := &proxy{upstream: map[string]*url.URL{}, clients: map[string]client{}}
	own := func(names []string) (value string) {
		for _, name := range names {
			value = cmp.Or(value, env[name])
		}
		return value
	}
	for _, e := range providers {
		var err error
		if p.upstream[e.Name], err = e.URL(own(e.URLEnvs)); err != nil {
			return nil, err
		}
		// An SDK will not start without a key, though replay needs none.
		if _, key := endpoint.Getenv(e.KeyEnvs...); key == "" && own(e.KeyEnvs) == "" {
			p.keys = append(p.keys, e.KeyEnvs[0]+"=assay-stand-in-key")
		}
	}
	return p, nil
}

// admit registers one run of a program. It returns the environment that routes the
// program's calls to tape until done is called.
func (p *proxy) admit(ctx context.Context, tape *replay.Tape) (env []string, done func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, nil, err
		}
		server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
		go func() { _ = server.Serve(listener) }()
		p.server, p.url = server, "http://"+listener.Addr().String()
	}
	ctx, cancel := context.WithCancel(ctx)
	token, caller := rand.Text(), client{ctx, tape, new(sync.WaitGroup)}
	p.clients[token] = caller
	tape.Masks.Secrets.Add(token) // masked, so that an error that shows the URL is the same on every run

	env = slices.Clone(p.keys)
	for _, e := range providers {
		for _, name := range e.URLEnvs {
			env = append(env, name+"="+p.url+"/"+token+"/"+e.Name)
		}
	}
	_, direct := endpoint.Getenv("NO_PROXY", "no_proxy")
	direct = strings.TrimPrefix(direct+",127.0.0.1", ",")
	return append(env, "NO_PROXY="+direct, "no_proxy="+direct), func() {
		p.mu.Lock()
		delete(p.clients, token)
		p.mu.Unlock()
		cancel()
		caller.requests.Wait()
	}, nil
}

// Close stops the server.
func (p *proxy) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server != nil {
		_ = p.server.Close()
		p.server = nil
	}
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Cleaning first keeps a path from climbing out of the provider's base URL.
	token, rest, _ := strings.Cut(strings.TrimPrefix(path.Clean(r.URL.Path), "/"), "/")
	provider, rest, _ := strings.Cut(rest, "/")
	p.mu.Lock()
	caller, ok := p.clients[token]
	if ok {
		caller.requests.Add(1)
		defer caller.requests.Done()
	}
	p.mu.Unlock()
	base := p.upstream[provider]
	if !ok || base == nil {
		refuse(w, http.StatusForbidden, "this address belongs to no case that is running")
		return
	}

	upstream := *base
	upstream.Path, upstream.RawPath = strings.TrimSuffix(base.Path, "/")+"/"+rest, ""
	upstream.RawQuery = strings.Trim(base.RawQuery+"&"+r.URL.RawQuery, "&")
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(caller.ctx, cancel)()
	req := r.Clone(ctx)
	req.URL, req.Host, req.RequestURI, req.TransferEncoding = &upstream, "", "", nil
	for _, hop := range []string{"Connection", "Keep-Alive", "Upgrade", "Te", "Expect", "Proxy-Authorization", "Proxy-Connection"} {
		req.Header.Del(hop)
	}

	resp, err := caller.tape.RoundTrip(req)
	switch {
	case err != nil && caller.tape.Missed():
		refuse(w, http.StatusBadRequest, "this request is not recorded") // a status that SDKs do not retry
	case err != nil:
		refuse(w, http.StatusBadGateway, caller.tape.Masks.Text(err.Error()))
	default:
		maps.Copy(w.Header(), resp.Header)
		w.WriteHeader(resp.StatusCode)
		_, _ = io.Copy(w, resp.Body) // fails only if the program has gone, which its exit status reports
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"error": map[string]string{"message": "assay: " + message}})
}
