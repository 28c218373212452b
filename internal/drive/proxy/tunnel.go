package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"

	"example.com/assay/internal/base/text"
)

// A tunnel is a child's connection to one host, made with CONNECT.
type tunnel struct {
	net.Conn
	in           *bufio.Reader
	child        *Child
	scheme, host string
	release      func() bool // from being closed with the child
}

func (t *tunnel) Read(p []byte) (int, error) { return t.in.Read(p) }

func (t *tunnel) Close() error {
	t.release()
	return t.Conn.Close()
}

const tlsHandshake = 0x16 // the first byte of a TLS connection

// plainHTTP matches the start of an HTTP/1 request. Some clients send even those through CONNECT.
var plainHTTP = text.LazyRegexp(`^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) `)

// connect serves a CONNECT request. What the child says first decides whether its
// requests are read, or its bytes are passed on.
func (c *Child) connect(w http.ResponseWriter, r *http.Request) {
	if !c.enter() {
		refuse(w, http.StatusForbidden, strangerMessage)
		return
	}
	defer c.busy.Done()
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	t := &tunnel{Conn: conn, in: buffered.Reader, child: c, release: context.AfterFunc(c.ctx, func() { _ = conn.Close() })}
	if r.Header.Get(noReplyHeader) == "" {
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n") // if this fails, so does the read
	}
	if _, err := t.in.Peek(1); err != nil {
		_ = t.Close()
		return
	}
	first, _ := t.in.Peek(t.in.Buffered())
	to := &url.URL{Scheme: "http", Host: r.Host}
	if first[0] == tlsHandshake {
		to.Scheme = "https"
	}
	t.scheme, t.host = to.Scheme, hostOf(to)
	switch {
	case plainHTTP().Match(first):
		c.proxy.opened.add(t)
	case t.scheme == "https" && c.opens(t.host):
		c.openTLS(t, to.Hostname())
	default:
		c.tape().Passed(t.host)
		c.pass(t, to)
	}
}

// openTLS answers the child's handshake as the host of that name.
func (c *Child) openTLS(t *tunnel, name string) {
	conn := tls.Server(t, &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.proxy.ca.leaf(name) },
		NextProtos:     []string{"http/1.1", "h2"},
	})
	if err := c.trust.handshake(t, conn); err != nil {
		_ = t.Close()
		return
	}
	c.proxy.opened.add(conn)
}

// pass copies bytes both ways between t and its host, until both sides are done.
func (c *Child) pass(t *tunnel, to *url.URL) {
	defer t.Close()
	host, err := c.proxy.upstream.dial(c.ctx, to)
	if err != nil {
		return // the child sees the connection drop, as it would with no proxy
	}
	defer host.Close()
	defer context.AfterFunc(c.ctx, func() { _ = host.Close() })()
	var wg sync.WaitGroup
	wg.Go(func() { pour(host, t) })
	pour(t.Conn, host)
	wg.Wait()
}

// pour copies from src until it ends, and passes the end on.
func pour(dst net.Conn, src io.Reader) {
	_, err := io.Copy(dst, src)
	if half, ok := dst.(interface{ CloseWrite() error }); !ok || err != nil || half.CloseWrite() != nil {
		_ = dst.Close()
	}
}

type tunnelKey struct{}

// withTunnel lets the requests on a connection find the tunnel that it runs in, if any.
func withTunnel(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return context.WithValue(ctx, tunnelKey{}, conn)
}

// A feed is a listener for connections that have already been accepted.
type feed struct {
	addr  net.Addr
	conns chan net.Conn
	ctx   context.Context
	close context.CancelFunc
}

func newFeed(addr net.Addr) *feed {
	ctx, cancel := context.WithCancel(context.Background())
	return &feed{addr, make(chan net.Conn), ctx, cancel}
}

func (f *feed) add(conn net.Conn) {
	select {
	case f.conns <- conn:
	case <-f.ctx.Done():
		_ = conn.Close()
	}
}

func (f *feed) Accept() (net.Conn, error) {
	select {
	case conn := <-f.conns:
		return conn, nil
	case <-f.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (f *feed) Close() error {
	f.close()
	return nil
}

func (f *feed) Addr() net.Addr { return f.addr }
