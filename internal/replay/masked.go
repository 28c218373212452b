package replay

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/mask"
)

// A Masking says whether masking affects the replies that the app has received from
// its model in a trial.
type Masking int

// The values of Masking, from least to most affected.
const (
	Unmasked       Masking = iota // no reply was masked
	StoredMasked                  // the app got the live original of a reply that is stored masked
	ReplayedMasked                // the app got a masked reply from a recording
)

// Masking returns the highest [Masking] of the app's replies so far.
func (t *Tape) Masking() Masking {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.masking
}

// updateMasking records that c's reply was given to its caller. t.mu must be held.
func (t *Tape) updateMasking(c *call) {
	if !c.caller.InTalk {
		return
	}
	if c.original != nil && c.Restore == nil {
		t.masking = max(t.masking, StoredMasked)
	} else if c.hidesText() {
		t.masking = ReplayedMasked
	}
}

// ErrMasked is the error for a verdict or a request that depends on text masked
// out of the recording.
var ErrMasked = errors.New("a recorded reply of the app's model or of the simulated user is partly masked, so replay cannot know what this makes of the original; " +
	"record the case again, and if that does not help, the app acts on the masked text: redact less, or run this case live")

// Remember stores a check's verdict on the unmasked output, for [Tape.Recall] to return on
// replay. material identifies the check and the masked output; only its digest is stored.
func (t *Tape) Remember(check, material, verdict string) {
	c := t.verdictKey(check, material)
	c.Reply.Body = []byte(verdict)
	t.locked(func() { t.load(); t.keep(c) })
}

// Recall returns the verdict that [Tape.Remember] stored for this check and material, if any.
func (t *Tape) Recall(check, material string) (verdict string, ok bool) {
	want := t.verdictKey(check, material)
	t.mu.Lock()
	defer t.mu.Unlock()
	found := t.lookUp(want)
	if found == nil {
		return "", false
	}
	found.used = true
	return string(found.Reply.Body), true
}

// WantOriginal notes that a verdict needs text that the recording masks. See [Tape.ResetForRerun].
func (t *Tape) WantOriginal() { t.locked(func() { t.rerun, t.log.WantsUpdate = true, true }) }

// verdictKey returns the key under which a check's verdict is stored.
func (t *Tape) verdictKey(check, material string) *call {
	request, _ := json.Marshal(struct { // nothing in it can fail
		Check  string `json:"check,omitzero"`
		Digest string `json:"digest"`
	}{t.Masks.Text(check), text.Digest(t.Masks.Normalized(material), 12)}, jsontext.AllowInvalidUTF8(true))
	return &call{Call: &golden.Call{By: verdicts, Trial: t.trial, Key: golden.Key(request)}, request: request}
}

// verdicts stands in a file where a caller's name would, for what [Tape.Remember] stores.
const verdicts = "check"

// setReply stores r in c, masked. If masking changes a reply to the app, c also
// keeps the original, for the app to receive.
func (t *Tape) setReply(c *call, r golden.Reply) {
	c.Reply, c.Masked, c.Restore, c.original = r, nil, nil, nil
	c.Reply.Location = t.Masks.Text(r.Location)
	var (
		body   = string(r.Body)
		stored string
		masked bool
	)
	if r.Binary {
		stored = t.Masks.Secrets.Scrub(body)
		masked = stored != body
	} else {
		stored, masked = t.Masks.Reply(body, c.model)
	}
	if stored != body {
		c.Reply = c.Reply.WithBody([]byte(stored))
	}
	masked = masked || c.Reply.Location != r.Location
	if !c.caller.InTalk || !masked && !c.hidesText() {
		return
	}
	if c.Masked = &masked; masked {
		c.original = &r
	}
	if masked && !r.Binary && c.Reply.Location == r.Location {
		c.Restore = t.Masks.Sources(body, stored, c.model, c.hidden)
	}
}

// restore fills in a recorded reply's masks from the request, where the model had only
// repeated it. The app can then act on that text, as when a tool looks up an address.
func (c *call) restore(hidden []string) {
	if c.Restore == nil || c.fresh {
		return
	}
	c.original = nil
	if body, ok := mask.Restore(string(c.Reply.Body), c.Restore, hidden); ok {
		c.original = new(c.Reply.WithBody([]byte(body)))
	}
}

// hidesText reports whether masking hid part of the stored reply, for good. Older recordings
// have no Masked field, so for those it looks for the marker.
func (c *call) hidesText() bool {
	if c.Masked != nil {
		return *c.Masked && (c.Restore == nil || c.original == nil)
	}
	return !c.Reply.Binary && bytes.Contains(c.Reply.Body, []byte(mask.Marker)) && mask.IsIn(string(c.Reply.Body), c.model)
}
