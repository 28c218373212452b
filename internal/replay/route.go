package replay

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/wire"
)

// A request is one of the app's HTTP requests, ready to be recorded or sent.
type request struct {
	*http.Request
	kind wire.Kind
	body []byte
	read bool // whether body holds the body; if not, it is still to be read
}

func readRequest(req *http.Request) (r request, err error) {
	if r.Request = req; wire.Readable(req) {
		err = r.readBody()
	}
	r.kind = wire.KindOf(req, r.body)
	return r, err
}

func (r *request) readBody() (err error) {
	if r.Body != nil && !r.read {
		b := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), endpoint.MaxReply)+bytes.MinRead))
		_, err = b.ReadFrom(r.Body)
		r.body, err = b.Bytes(), cmp.Or(err, r.Body.Close())
	}
	r.read = true
	return err
}

// toModel reports whether r is a model call.
func (r request) toModel() bool {
	return r.kind == wire.Model || r.kind == wire.Likely || r.kind == wire.Socket
}

// spareOwn lets r run if it is for one of the app's own servers. Recording it would stop the app from being run.
func (r *request) spareOwn(serves func(address string) bool) {
	if serves != nil && r.toModel() && wire.MayBeOwn(r.Request) && serves(r.URL.Host) {
		r.kind = wire.Other
	}
}

// outgoing returns a copy of r for a transport to send.
func (r request) outgoing() *http.Request {
	req := r.Clone(direct(r.Context()))
	if r.read {
		req.Body, req.ContentLength, req.TransferEncoding = http.NoBody, int64(len(r.body)), nil
	}
	if len(r.body) > 0 {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(r.body)), nil }
		req.Body, _ = req.GetBody()
	}
	return req
}

// Forward records or replays one of the app's model calls, and sends any other request
// as it is. via sends live requests. own, if set, reports whether the app itself serves an address.
//
// The app may swallow a failure and answer anyway, so the tape remembers each
// failure for [Tape.AppErr].
func (t *Tape) Forward(req *http.Request, via http.RoundTripper, own func(address string) bool) (*http.Response, error) {
	r, err := readRequest(req)
	if err != nil {
		return nil, err
	}
	r.spareOwn(own)
	return t.route(r, via)
}

var errSocket = errors.New("a model call over a websocket or gRPC cannot be recorded; use the provider's HTTP API, or run this suite with ASSAY_MODE=live")

// admitSocket returns an error unless the mode lets a model call go unrecorded.
func (t *Tape) admitSocket() error {
	if t.mode == Live {
		t.Unseen()
		return nil
	}
	t.Fail(errSocket)
	return finalError{errSocket}
}

func (t *Tape) route(r request, via http.RoundTripper) (*http.Response, error) {
	switch {
	case r.kind == wire.Socket:
		if err := t.admitSocket(); err != nil {
			return nil, err
		}
	case t.records(r):
		return t.record(r, via, false)
	case r.read && t.inherits(func() *call { return t.httpCall(r) }):
		return t.record(r, via, true)
	case r.kind == wire.Trace && t.mode.Offline():
		return response(golden.Reply{Status: http.StatusOK, ContentType: "application/json", Body: []byte("{}")}, r.Request), nil
	}
	t.Passed(r.URL.Host)
	if r.kind == wire.Token {
		return t.fetchToken(r, via)
	}
	return via.RoundTrip(r.outgoing())
}

// records reports whether r is recorded: it is a model call, is on the suite's list,
// or follows the redirect of such a call.
func (t *Tape) records(r request) bool {
	if r.kind == wire.Token || r.Header.Get("Upgrade") != "" && !r.toModel() {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return r.toModel() || t.store.lists(r.URL) || slices.Contains(t.app.redirects, r.URL.Path)
}

// Lists reports whether the suite's record setting names host, which may have a port.
func (t *Tape) Lists(host string) bool {
	return slices.ContainsFunc(t.store.Record, func(entry string) bool {
		listed, _, _ := strings.Cut(entry, "/")
		return sameHost(listed, host)
	})
}

func (s *Store) lists(u *url.URL) bool {
	return slices.ContainsFunc(s.Record, func(entry string) bool {
		host, path, _ := strings.Cut(entry, "/")
		return sameHost(host, u.Host) && strings.HasPrefix(u.Path+"/", strings.TrimSuffix("/"+path, "/")+"/")
	})
}

// sameHost reports whether listed names host. With no port, it names every port.
func sameHost(listed, host string) bool {
	name, _, _ := net.SplitHostPort(host)
	return strings.EqualFold(listed, host) || strings.EqualFold(strings.Trim(listed, "[]"), name) || strings.EqualFold(listed, host+":443")
}

// fetchToken sends a request for an OAuth token, and learns the secrets in it and in its reply.
func (t *Tape) fetchToken(r request, via http.RoundTripper) (*http.Response, error) {
	req := r.outgoing()
	resp, data, err := fetch(req, via)
	if err != nil {
		return nil, err
	}
	for _, secrets := range []*mask.Secrets{t.Masks.Secrets, t.store.Masks.Secrets} { // later cases use the token too
		secrets.AddRequest(req)
		secrets.AddFields(r.body)
		secrets.AddFields(data)
	}
	resp.Body = io.NopCloser(bytes.NewReader(data))
	return resp, nil
}
