package replay

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/wire"
)

// record records or replays a request. A streamed response is read to its end before
// it is returned, so that the app sees the same bytes live and on replay.
func (t *Tape) record(r request, via http.RoundTripper, inherited bool) (*http.Response, error) {
	if err := r.readBody(); err != nil {
		return nil, err
	}
	if t.use == forNoCase {
		err := fmt.Errorf("the app called a model at %s while it had no case; have it wait for its calls before it answers", r.URL.Host)
		t.Refuse(err)
		return nil, finalError{err}
	}
	t.locked(func() {
		if i := slices.Index(t.app.redirects, r.URL.Path); i >= 0 {
			t.app.redirects = slices.Delete(t.app.redirects, i, i+1)
		}
	})
	if r.kind == wire.Likely && process.IsLocal(r.URL.Host) && !t.store.lists(r.URL) {
		t.Note("calls to " + t.Masks.Text(r.URL.Path) + " on this machine are recorded as a model's, going by their body; " +
			"if that is a part of the app, it does not run on replay, so make it the target")
	}
	c := t.httpCall(r)
	c.Inherited = inherited
	var unstored *http.Response
	served, err := t.serve(r.Context(), c, exchange{attempt: func(ctx context.Context) (err error) {
		unstored, err = t.send(r.outgoing().WithContext(ctx), c, via)
		return err
	}})
	switch {
	case err == nil:
		reply := served.given()
		if next, err := r.URL.Parse(reply.Location); err == nil && reply.Location != "" {
			t.locked(func() { t.app.redirects = append(t.app.redirects, next.Path) })
		}
		return response(reply, r.Request), nil
	case unstored != nil:
		return unstored, nil
	}
	return nil, err
}

// send makes the call and fills in c. If the provider answers with something
// that must not be stored, it returns that response, for the app, and an error.
func (t *Tape) send(req *http.Request, c *call, via http.RoundTripper) (*http.Response, error) {
	resp, data, err := fetch(req, via)
	if err != nil {
		return nil, err
	}
	t.Masks.Secrets.AddHeader(resp.Header)
	reply := golden.Reply{Status: resp.StatusCode, ContentType: resp.Header.Get("Content-Type")}
	if next, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		reply.Location = t.location(req.URL, next)
		t.setReply(c, reply)
		return nil, nil
	}
	if !c.toModel {
		t.Masks.Secrets.AddTokens(data)
	}
	if text, ok := wire.Unframe(reply.ContentType, data); ok {
		data = []byte(text)
	}
	t.setReply(c, reply.WithBody(data))
	c.Usage = wire.Usage(data)
	if err := wire.Whole(resp.StatusCode, resp.Header, c.Reply.Body, c.toModel); err != nil {
		unstored := response(c.Reply, req)
		unstored.Header = resp.Header // the app's own retries need Retry-After
		unstored.Header.Del("Content-Length")
		return unstored, err
	}
	return nil, nil
}

// fetch sends req, and reads the whole of the response's body.
func fetch(req *http.Request, via http.RoundTripper) (_ *http.Response, body []byte, _ error) {
	req.Header.Del("Accept-Encoding") // so that the transport undoes any compression
	resp, err := via.RoundTrip(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	if body, err = endpoint.ReadReply(resp.Body); err != nil {
		return nil, nil, fmt.Errorf("reading the response: %w", err)
	}
	return resp, body, nil
}

// location returns where a redirect leads. It leaves out the host if that stays the
// same, as replay may use another.
func (t *Tape) location(from, to *url.URL) string {
	t.Masks.Secrets.AddRequest(&http.Request{URL: to})
	if to.Scheme == from.Scheme && to.Host == from.Host {
		return to.RequestURI()
	}
	return to.String()
}

func response(r golden.Reply, req *http.Request) *http.Response {
	body, header := r.Body, http.Header{}
	if !r.Binary {
		body = wire.Frame(r.ContentType, body)
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	if r.ContentType != "" {
		header.Set("Content-Type", r.ContentType)
	}
	if r.Location != "" {
		header.Set("Location", r.Location)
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
