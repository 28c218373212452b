package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"
	socks "golang.org/x/net/proxy"

	"example.com/assay/internal/base/endpoint"
)

// An upstream reaches hosts as the program would have: through the user's own proxy,
// and trusting the user's own roots.
type upstream struct {
	proxyFor  func(*url.URL) (*url.URL, error)
	transport *http.Transport
	loadRoots func() // slow, and a replay seldom needs them
	roots     *x509.CertPool
}

func newUpstream(p Program) *upstream {
	setting := func(name string) string { return p.getenv(name, strings.ToLower(name)) }
	config := httpproxy.Config{
		HTTPProxy:  cmp.Or(setting("HTTP_PROXY"), setting("ALL_PROXY")),
		HTTPSProxy: cmp.Or(setting("HTTPS_PROXY"), setting("ALL_PROXY")),
		NoProxy:    setting("NO_PROXY"),
	}
	u := &upstream{proxyFor: config.ProxyFunc(), transport: endpoint.NewTransport()}
	u.transport.Proxy = func(req *http.Request) (*url.URL, error) { return u.proxyFor(req.URL) }
	u.transport.TLSClientConfig = new(tls.Config)
	u.loadRoots = sync.OnceFunc(func() {
		system, _ := x509.SystemCertPool()
		u.roots = cmp.Or(system, x509.NewCertPool())
		u.roots.AppendCertsFromPEM(p.roots(theSystem))
		for _, name := range rootVariables {
			u.roots.AppendCertsFromPEM(p.roots(p.getenv(name)))
		}
		u.transport.TLSClientConfig.RootCAs = u.roots
	})
	return u
}

func (u *upstream) RoundTrip(req *http.Request) (*http.Response, error) {
	if via, _ := u.proxyFor(req.URL); req.URL.Scheme == "https" || via != nil { // the transport reports an error
		u.loadRoots()
	}
	return u.transport.RoundTrip(req)
}

func (u *upstream) close() { u.transport.CloseIdleConnections() }

// dial returns a connection to the host in to.
func (u *upstream) dial(ctx context.Context, to *url.URL) (net.Conn, error) {
	via, err := u.proxyFor(to)
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return new(net.Dialer).DialContext(ctx, "tcp", to.Host)
	case isWeb(via):
		return u.dialThrough(ctx, via, to.Host)
	}
	dialer, err := socks.FromURL(via, socks.Direct)
	if err != nil {
		return nil, err
	}
	return dialer.(socks.ContextDialer).DialContext(ctx, "tcp", to.Host)
}

// dialThrough asks an HTTP proxy for a tunnel to host.
func (u *upstream) dialThrough(ctx context.Context, via *url.URL, host string) (net.Conn, error) {
	dial := new(net.Dialer).DialContext
	if via.Scheme == "https" {
		u.loadRoots()
		dial = (&tls.Dialer{Config: &tls.Config{RootCAs: u.roots}}).DialContext
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), ports[via.Scheme])))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: host}, Host: host, Header: http.Header{}}
	if via.User != nil {
		password, _ := via.User.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
	_ = req.Write(conn) // if this fails, so does the read
	// The buffer can take nothing but the response, as the child speaks first.
	resp, err := http.ReadResponse(bufio.NewReader(conn), req)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("the proxy answered %s", resp.Status)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}
