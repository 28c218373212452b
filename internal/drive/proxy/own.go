package proxy

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"example.com/assay/internal/replay"
)

// Own puts this process's own model calls on their tapes, with no wiring in the app.
//
// A wrapper around the default transport would not do: libraries assert that it is an
// *http.Transport, and SDKs send through a clone of it. A clone keeps its Proxy
// function, so that is where a model call is sent to a proxy in this process.
// Every other request goes where it would have.
type Own struct {
	ca func() (*authority, error)

	mu    sync.Mutex
	proxy *Proxy // nil until a call needs it
	lanes []*lane
	// lent lists the variables that hold stand-in keys, for as many borrowers.
	lent      []string
	borrowers int
}

// A lane is a child that serves one case after another, so that its connections are reused.
type lane struct {
	*Child
	binding *replay.Binding
}

// Intercept changes t, and so its later clones. Call it before t is used.
func Intercept(t *http.Transport) *Own {
	o := &Own{ca: sync.OnceValues(newAuthority)}
	usual := t.Proxy
	t.Proxy = func(req *http.Request) (*url.URL, error) {
		switch b, err := replay.Claim(req); {
		case b != nil:
			return o.address(b, hostOf(req.URL))
		case err != nil || usual == nil:
			return nil, err
		}
		return usual(req)
	}
	t.TLSClientConfig = o.trusting(cmp.Or(t.TLSClientConfig.Clone(), new(tls.Config)))
	// A transport that has an HTTP/2 connection to a host uses it without asking its Proxy function.
	t.Protocols, t.TLSClientConfig.NextProtos = new(http.Protocols), nil
	t.Protocols.SetHTTP1(true)
	return o
}

// trusting adds the proxy's authority to config's roots. Reading the system's roots would
// double the time that a small replay takes, so that waits for the first handshake, which
// asks for the time before it verifies anything.
func (o *Own) trusting(config *tls.Config) *tls.Config {
	given, roots, now := config.RootCAs, x509.NewCertPool(), config.Time
	fill := sync.OnceFunc(func() {
		if given == nil {
			given, _ = x509.SystemCertPool()
		}
		*roots = *cmp.Or(given, roots).Clone()
		if ca, err := o.ca(); err == nil { // a call that needs it reports the error
			roots.AddCert(ca.root.Leaf)
		}
	})
	config.RootCAs, config.Time = roots, func() time.Time {
		if fill(); now != nil {
			return now()
		}
		return time.Now()
	}
	return config
}

// address returns the URL of the proxy for b's calls to host.
func (o *Own) address(b *replay.Binding, host string) (*url.URL, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.proxy == nil {
		ca, err := o.ca()
		if err != nil {
			return nil, err
		}
		p := &Proxy{ca: ca, upstream: newUpstream(Program{}), removeFiles: func() {}}
		if err := p.listen(); err != nil {
			return nil, err
		}
		o.proxy = p
	}
	l := o.laneFor(b)
	l.open(host)
	return &url.URL{Scheme: "http", User: url.UserPassword("assay", l.token), Host: o.proxy.addr}, nil
}

func (o *Own) laneFor(b *replay.Binding) *lane {
	if i := slices.IndexFunc(o.lanes, func(l *lane) bool { return l.binding == b }); i >= 0 {
		return o.lanes[i]
	}
	i := slices.IndexFunc(o.lanes, func(l *lane) bool { return l.binding.Ended() })
	if i < 0 {
		l := new(lane)
		l.Child, _ = o.proxy.Admit(b.Tape())
		l.send = func(req *http.Request) (*http.Response, error) {
			o.mu.Lock()
			b := l.binding
			o.mu.Unlock()
			return b.RoundTrip(req)
		}
		i, o.lanes = len(o.lanes), append(o.lanes, l)
	}
	l := o.lanes[i]
	l.binding = b
	l.Use(b.Tape())
	return l
}

// Rest stops the proxy, unless a case or a set-up still has a use for it. The next call starts it again.
func (o *Own) Rest() {
	o.mu.Lock()
	p := o.proxy
	if p == nil || slices.ContainsFunc(o.lanes, func(l *lane) bool { return !l.binding.Ended() }) {
		o.mu.Unlock()
		return
	}
	o.proxy, o.lanes = nil, nil
	o.mu.Unlock()
	p.Close()
}

// LendKeys sets a stand-in for each API key that this process lacks, until every borrower has
// called its done. Some SDKs will not make a client without one, though replay needs none.
func (o *Own) LendKeys() (done func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.borrowers++; o.borrowers == 1 {
		o.lent = Program{}.missing(credentials)
		for _, key := range o.lent {
			_ = os.Setenv(key, standIn) // the name is valid
		}
	}
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.borrowers--; o.borrowers > 0 {
			return
		}
		for _, key := range o.lent {
			if os.Getenv(key) == standIn {
				_ = os.Unsetenv(key)
			}
		}
	}
}
