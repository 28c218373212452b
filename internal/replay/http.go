package replay

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"unicode/utf8"

	"example.com/assay/internal/replay/wire"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/replay/cost"
)

// RoundTrip records or replays one of the app's own model calls. A streamed
// response is read to its end before it is returned, so that the app sees the same
// bytes live and on replay.
//
// The app may swallow a failure and answer anyway, so the tape remembers each
// failure for [Tape.AppErr].
func (t *Tape) RoundTrip(req *http.Request) (*http.Response, error) {
	return t.Forward(req, t.store.Transport)
}

// Forward is [Tape.RoundTrip] with the transport that sends live requests.
func (t *Tape) Forward(req *http.Request, via http.RoundTripper) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		var err error
		body, err = io.ReadAll(req.Body)
		if err = cmp.Or(err, req.Body.Close()); err != nil {
			return nil, err
		}
	}
	t.Masks.Secrets.AddRequest(req)
	c := newCall(cost.App, "")
	_ = t.setKey(c, func(keyText keyText) (key []byte, _ error) {
		key, c.model = httpKey(req, body, keyText)
		return key, nil
	})
	var unstored *http.Response
	served, err := t.serve(req.Context(), c, exchange{attempt: func(ctx context.Context) (err error) {
		unstored, err = t.send(req.Clone(ctx), body, c, via)
		return err
	}})
	switch {
	case err == nil:
		return served.given().response(req), nil
	case unstored != nil:
		return unstored, nil
	}
	return nil, err
}

// send makes the call and fills in c. If the provider answers with something
// that must not be stored, it returns that response, for the app, and an error.
func (t *Tape) send(req *http.Request, body []byte, c *call, via http.RoundTripper) (*http.Response, error) {
	req.Body, req.ContentLength = http.NoBody, int64(len(body))
	if len(body) > 0 {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		req.Body, _ = req.GetBody()
	}
	req.Header.Del("Accept-Encoding") // so that the transport undoes any compression

	resp, err := via.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := endpoint.ReadReply(resp.Body)
	if err != nil {
		return nil, fmt.Errorf("reading the response: %w", err)
	}
	t.Masks.Secrets.AddHeader(resp.Header)
	r := reply{Status: resp.StatusCode, ContentType: resp.Header.Get("Content-Type"), Base64: data}
	if utf8.Valid(data) {
		r.Text, r.Base64 = lines(data), nil
	}
	t.setReply(c, r)
	c.Usage = wire.Usage(data)
	if err := wire.Whole(resp.StatusCode, resp.Header, c.Reply.body()); err != nil {
		unstored := c.Reply.response(req)
		unstored.Header = resp.Header // the app's own retries need Retry-After
		unstored.Header.Del("Content-Length")
		return unstored, err
	}
	return nil, nil
}

func (r reply) body() []byte {
	if r.Base64 != nil {
		return r.Base64
	}
	return []byte(r.Text)
}

func (r reply) response(req *http.Request) *http.Response {
	body, header := r.body(), http.Header{}
	if r.ContentType != "" {
		header.Set("Content-Type", r.ContentType)
	}
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)),
		StatusCode:    r.Status,
		Proto:         "HTTP/1.1",
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        header,
		Body:          io.NopCloser(bytes.NewReader(body)),
		ContentLength: int64(len(body)),
		Request:       req,
	}
}
