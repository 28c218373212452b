package replay

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/mask"
)

// A formerKey is a key and a checksum that format 1 could have given a request.
type formerKey struct{ key, checksum string }

// findFormer returns the call that answered want in format 1, or nil. t.mu must be held.
func (t *Tape) findFormer(want *call) (_ *call, checksum string) {
	if t.formers == nil {
		return nil, ""
	}
	keys := []formerKey{{want.Key, want.Checksum}}
	if want.former != nil {
		keys = want.former()
	}
	for _, k := range keys {
		id := want.identity()
		if id.key = k.key; want.Host == "" && t.formers[id] != nil {
			return t.formers[id], k.checksum
		}
		// Format 1 took requests that now differ for repeats of one, and answered them in order.
		var first *call
		for _, c := range t.calls {
			if id.sample = c.Sample; want.Host != "" && c.Former && !c.replaced && c.identity() == id && (first == nil || c.Sample < first.Sample) {
				first = c
			}
		}
		if first != nil {
			return first, k.checksum
		}
	}
	return nil, ""
}

// upgrade returns the call that answered want in format 1, under want's key, or nil.
// That is how a file moves to the present format with no call. t.mu must be held.
func (t *Tape) upgrade(want *call) *call {
	old, checksum := t.findFormer(want)
	if old == nil {
		return nil
	}
	c := &call{Call: new(*want.Call), caller: want.caller, model: want.model, hidden: want.hidden}
	if c.Reply, c.Outcome = old.Reply, old.Outcome; old.Checksum != checksum {
		c.Checksum = old.Checksum
	}
	if old.replaced = true; t.mode.Records() {
		if c.caller != nil && !c.hidesText() && c.Reply.Err == nil && !c.Reply.Binary {
			t.setReply(c, c.Reply) // format 1 let through some text that is masked now
		}
		t.file.SetRequest(c.Call, want.request)
		t.changed = true
	}
	t.add(c)
	return c
}

// inherits reports whether format 1 recorded a request that is not a model call. It
// recorded all traffic, and a suite that relies on that must still replay.
func (t *Tape) inherits(build func() *call) bool {
	t.mu.Lock()
	t.load()
	possible := t.mode.replays() && slices.ContainsFunc(t.file.Calls, func(c *golden.Call) bool { return c.Inherited || c.Former && c.Reply.Status != 0 })
	t.mu.Unlock()
	if !possible {
		return false
	}
	want := build()
	want.Trial = t.trial
	t.mu.Lock()
	defer t.mu.Unlock()
	old, _ := t.findFormer(want)
	return old != nil || slices.ContainsFunc(t.byID[want.identity()], func(c *call) bool { return c.Inherited })
}

type ownQueryKey struct{}

// WithOwnQuery marks a request to whose query a proxy has added that of a base URL. Format 1 saw only the app's own.
func WithOwnQuery(ctx context.Context, query string) context.Context {
	return context.WithValue(ctx, ownQueryKey{}, query)
}

func formerQueryKey(req *http.Request, k keyText) string {
	u := req.URL
	if own, ok := req.Context().Value(ownQueryKey{}).(string); ok {
		u = &url.URL{RawQuery: own}
	}
	query := url.Values{}
	for name, values := range u.Query() {
		isSecret, isPage := mask.IsSecretName(name), strings.Contains(strings.ToLower(name), "page")
		for _, v := range values {
			if isSecret && isPage && len(v) >= 8 {
				query.Add(name, mask.Marker)
			} else if !isSecret || isPage {
				query.Add(name, k.of(v))
			}
		}
	}
	return query.Encode()
}
