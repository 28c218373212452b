package replay

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/llm"
)

// RoundTrip records or replays one of the app's own model calls. A streamed
// response is read to its end before it is returned, so that the app sees the same
// bytes live and on replay.
//
// The app may swallow a failure and answer anyway, so the tape remembers each
// failure for [Tape.AppErr].
func (t *Tape) RoundTrip(req *http.Request) (*http.Response, error) { return t.Forward(req, req.URL) }

// Forward is [Tape.RoundTrip] for a proxy: the recording is keyed by req's URL,
// and a live call goes to upstream.
func (t *Tape) Forward(req *http.Request, upstream *url.URL) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		var err error
		body, err = io.ReadAll(req.Body)
		if err = cmp.Or(err, req.Body.Close()); err != nil {
			return nil, err
		}
	}
	t.Masks.Secrets.AddRequest(req)
	t.Masks.Secrets.AddRequest(&http.Request{URL: upstream})
	c := newCall(cost.App, "")
	_ = t.setKey(c, func(keyText keyText) (key []byte, _ error) {
		key, c.model = httpKey(req, body, keyText)
		return key, nil
	})
	var unstored *http.Response
	served, err := t.serve(req.Context(), c, exchange{attempt: func(ctx context.Context) (err error) {
		out := req.Clone(ctx)
		out.URL = upstream
		unstored, err = t.send(out, body, c)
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
func (t *Tape) send(req *http.Request, body []byte, c *call) (*http.Response, error) {
	req.Body, req.ContentLength = http.NoBody, int64(len(body))
	if len(body) > 0 {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		req.Body, _ = req.GetBody()
	}
	req.Header.Del("Accept-Encoding") // so that the transport undoes any compression

	resp, err := t.store.Transport.RoundTrip(req)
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
	if c.Usage = llm.Usage(endpoint.ResponseUsage(data)); c.Usage == (llm.Usage{}) {
		c.Usage = streamUsage(data)
	}
	if err := storable(resp, c.Reply.body()); err != nil {
		unstored := c.Reply.response(req)
		unstored.Header = resp.Header // the app's own retries need Retry-After
		unstored.Header.Del("Content-Length")
		return unstored, err
	}
	return nil, nil
}

// streamUsage takes the highest of each count, as events give running totals.
func streamUsage(body []byte) (total llm.Usage) {
	for data := range events(body) {
		if bytes.Contains(data, []byte(`"usage`)) {
			u := llm.Usage(endpoint.ResponseUsage(data))
			total = llm.Usage{
				Input: max(total.Input, u.Input), Cached: max(total.Cached, u.Cached),
				CacheWrite: max(total.CacheWrite, u.CacheWrite), Output: max(total.Output, u.Output),
			}
		}
	}
	return total
}

// storable returns an error if a response must not be recorded, because it is a
// failure or is incomplete.
func storable(resp *http.Response, body []byte) error {
	if e := llm.ResponseError(resp.StatusCode, resp.Header, body); e != nil {
		return e
	}
	contentType := resp.Header.Get("Content-Type")
	if strings.Contains(contentType, "event-stream") || endpoint.IsStream(body) {
		return validateStream(body)
	}
	return validateJSONBody(resp.StatusCode, contentType, body)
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
