// Package proxy puts the HTTP traffic of a child process on a tape.
//
// It is a forward proxy on loopback. A child finds it through the variables that
// [Proxy.Admit] returns, and is known by a secret token. TLS is opened only for
// hosts that may serve models, under a certificate authority that lives as long as
// the proxy and that only the children trust. Other TLS is tunnelled unread.
package proxy

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/replay"
)

// A Proxy serves the children of one target for one run.
type Proxy struct {
	addr     string
	server   *http.Server
	opened   *feed // the connections that came through CONNECT, and whose requests are read
	ca       *authority
	upstream *upstream
	bases    []base

	env, standIns []string // what every child gets, and what it also gets offline
	removeFiles   func()

	mu       sync.Mutex
	children map[string]*Child // by token
}

// quiet discards what package http logs. Whatever matters is a case's error.
var quiet = log.New(io.Discard, "", 0)

// Start starts a proxy for the children that run program.
func Start(program Program) (_ *Proxy, err error) {
	program.dotenv = program.readDotenv()
	p := &Proxy{upstream: newUpstream(program), bases: program.bases()}
	if p.ca, err = newAuthority(); err != nil {
		return nil, err
	}
	var dir string
	if dir, p.removeFiles, err = process.TempDir(); err != nil {
		return nil, err
	}
	trust, trustErr := program.trust(dir, p.ca.pem)
	node, nodeErr := program.preloadNode(dir)
	if err = errors.Join(trustErr, nodeErr); err == nil {
		p.env, p.standIns = slices.Concat(trust, []string{node}), program.standIns()
		err = p.listen()
	}
	if err != nil {
		p.removeFiles()
		return nil, err
	}
	return p, nil
}

func (p *Proxy) listen() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	p.addr, p.opened, p.children = listener.Addr().String(), newFeed(listener.Addr()), map[string]*Child{}
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ConnContext: withTunnel, ErrorLog: quiet}
	go func() { _ = p.server.Serve(listener) }()
	go func() { _ = p.server.Serve(p.opened) }()
	return nil
}

// Close ends every connection, and removes the proxy's files.
func (p *Proxy) Close() {
	_ = p.server.Close()
	p.mu.Lock()
	children := maps.Clone(p.children)
	p.mu.Unlock()
	for _, c := range children {
		c.Close()
	}
	p.upstream.close()
	p.removeFiles()
}

// Admit registers a process that is about to start, whose traffic goes to tape. It
// returns the variables to add to that process's environment.
func (p *Proxy) Admit(tape *replay.Tape) (c *Child, env []string) {
	c = &Child{proxy: p, token: rand.Text(), hosts: map[string]bool{}}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.Use(tape)
	p.mu.Lock()
	p.children[c.token] = c
	p.mu.Unlock()

	// The child exempts no host, as the user's own NO_PROXY is applied upstream. The
	// variable is not left empty, or a .env file could fill it in.
	address := "http://assay:" + c.token + "@" + p.addr
	for name, value := range map[string]string{"HTTPS_PROXY": address, "HTTP_PROXY": address, "NO_PROXY": "none.invalid"} {
		env = append(env, name+"="+value, strings.ToLower(name)+"="+value)
	}
	env = append(append(env, nodeProxy+"="+address), p.env...)
	for _, b := range p.bases {
		c.hosts[hostOf(b.url)] = true
		if b.rewrite {
			env = append(env, b.variable+"="+c.baseURL(b))
		}
	}
	if tape.Mode().Offline() {
		env = append(env, p.standIns...)
	}
	return c, env
}

// serve finds whose request r is and where it is bound, in each way that one can arrive.
func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	t, tunnelled := r.Context().Value(tunnelKey{}).(*tunnel)
	switch {
	case tunnelled && t.host != p.addr:
		t.child.trust.confirm(t)
		r.URL.Scheme, r.URL.Host = t.scheme, t.host
		t.child.forward(w, r, nil)
	case tunnelled, r.URL.Host == "", r.URL.Host == p.addr && r.Method != http.MethodConnect:
		p.serveBaseURL(w, r)
	default:
		switch c := p.child(proxyPassword(r)); {
		case c == nil:
			w.Header().Set("Proxy-Authenticate", `Basic realm="assay"`)
			refuse(w, http.StatusProxyAuthRequired, strangerMessage)
		case r.Method == http.MethodConnect:
			c.connect(w, r)
		default:
			r.URL.Host = hostOf(r.URL)
			c.forward(w, r, nil)
		}
	}
}

const strangerMessage = "this address belongs to no case that is running"

// child returns the child that has token, or nil.
func (p *Proxy) child(token string) *Child {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.children[token]
}

func (p *Proxy) revoke(token string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.children, token)
}

func proxyPassword(r *http.Request) string {
	_, encoded, _ := strings.Cut(r.Header.Get("Proxy-Authorization"), " ")
	decoded, _ := base64.StdEncoding.DecodeString(encoded)
	_, password, _ := strings.Cut(string(decoded), ":")
	return password
}

// refuse answers with an error in the shape that SDKs show.
func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"error": map[string]string{"message": "assay: " + message}})
}
