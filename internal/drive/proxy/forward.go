package proxy

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/wire"
)

// forward serves a request, whose URL is its real one, from the child's tape. If
// relocate is set, it gives the address at which the child is to follow a redirect.
func (c *Child) forward(w http.ResponseWriter, r *http.Request, relocate func(*url.URL) string) {
	if !c.enter() {
		refuse(w, http.StatusForbidden, strangerMessage)
		return
	}
	defer c.busy.Done()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()

	tape := c.tape()
	send := c.send
	if send == nil {
		send = func(req *http.Request) (*http.Response, error) { return tape.Forward(req, c.proxy.upstream, c.serves) }
	}
	relay := httputil.ReverseProxy{
		Rewrite: func(pr *httputil.ProxyRequest) {
			// A reverse proxy distrusts these, but here they are the app's to send.
			pr.Out.URL.RawQuery = r.URL.RawQuery
			for name, values := range r.Header {
				if name == "Forwarded" || strings.HasPrefix(name, "X-Forwarded-") {
					pr.Out.Header[name] = values
				}
			}
			pr.Out.Header.Del("Expect") // this server has answered it
			pr.Out.RequestURI = ""
		},
		Transport: send,
		ModifyResponse: func(resp *http.Response) error {
			location := resp.Header.Get("Location")
			to, err := r.URL.Parse(location)
			if location == "" || err != nil || resp.StatusCode/100 != 3 || !isWeb(to) {
				return nil
			}
			if _, _, modelAPI := wire.Endpoint(r.URL.Path); resp.StatusCode >= http.StatusTemporaryRedirect && (modelAPI || c.opens(r.URL.Host)) {
				c.open(hostOf(to)) // the same call is about to be made there
			}
			if relocate != nil {
				resp.Header.Set("Location", relocate(to))
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			status := http.StatusBadGateway
			if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, replay.ErrFinal) {
				status = http.StatusBadRequest // which no SDK retries
			}
			message, _, _ := strings.Cut(tape.Masks.Text(err.Error()), "\n")
			refuse(w, status, message)
		},
		ErrorLog:   quiet,
		BufferPool: &buffers,
	}
	relay.ServeHTTP(w, r.WithContext(ctx))
}

// buffers saves the 32 KB that a reverse proxy would allocate for each response.
var buffers bufferPool

type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) Put(b []byte) { p.pool.Put(&b) }

func (p *bufferPool) Get() []byte {
	if b, ok := p.pool.Get().(*[]byte); ok {
		return *b
	}
	return make([]byte, 64<<10)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func isWeb(u *url.URL) bool { return u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") }

// hostOf returns u's host, with its port unless that is the scheme's own.
func hostOf(u *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(u.Host), ":"+ports[u.Scheme])
}

var ports = map[string]string{"http": "80", "https": "443"}
