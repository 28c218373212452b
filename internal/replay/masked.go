package replay

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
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
	if !c.caller.UnderTest {
		return
	}
	if c.original != nil {
		t.masking = max(t.masking, StoredMasked)
	} else if c.hidesText() {
		t.masking = ReplayedMasked
	}
}

// ErrMasked is the error for a verdict or a request that depends on text masked
// out of the recording.
var ErrMasked = errors.New("the recorded reply of the app's model is partly masked, so replay cannot know what this makes of the original; " +
	"record the case again, and if that does not help, the app acts on the masked text: redact less, or run this case live")

// ResetForRerun resets the tape and reports true if the trial must run again live,
// because it needed the original of a masked reply and the mode is [Update]. A
// trial is repeated at most once.
func (t *Tape) ResetForRerun() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.wantsOriginal || t.reran || t.store.Mode != Update {
		return false
	}
	t.app, t.masking, t.reran = appCalls{}, Unmasked, true
	for _, c := range t.calls {
		c.used = c.used && c.Trial != t.trial
	}
	return true
}

// redactedPartChanged reports whether want differs from its recording only in
// redacted text, going by the checksums.
func (t *Tape) redactedPartChanged(want *call) bool {
	if t.masking == ReplayedMasked { // want was built from a masked reply, so its checksum cannot match
		return false
	}
	return !slices.ContainsFunc(t.calls, func(c *call) bool {
		return bytes.Equal(c.Request, want.Request) && (c.Checksum == want.Checksum || c.Checksum == "")
	})
}

// Remember stores a check's verdict on the unmasked output, for [Tape.Recall] to return on
// replay. material identifies the check and the masked output; only its digest is stored.
func (t *Tape) Remember(check, material, verdict string) {
	c := t.verdictKey(check, material)
	c.Reply.Text, c.used, c.fresh = lines(verdict), true, true
	t.locked(func() { t.calls, t.changed = append(slices.DeleteFunc(t.calls, c.sameKey), c), true })
}

// Recall returns the verdict that [Tape.Remember] stored for this check and material, if any.
func (t *Tape) Recall(check, material string) (verdict string, ok bool) {
	want := t.verdictKey(check, material)
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.calls, want.sameKey)
	if i < 0 {
		return "", false
	}
	t.calls[i].used = true
	return string(t.calls[i].Reply.Text), true
}

// WantOriginal notes that a verdict needs text that the recording masks. See [Tape.ResetForRerun].
func (t *Tape) WantOriginal() { t.locked(func() { t.wantsOriginal, t.log.WantsOriginal = true, true }) }

// verdictKey returns the key under which a check's verdict is stored.
func (t *Tape) verdictKey(check, material string) *call {
	request, _ := json.Marshal(struct { // nothing in it can fail
		Check  string `json:"check,omitzero"`
		Digest string `json:"digest"`
	}{t.Masks.Text(check), fmt.Sprintf("%.12x", sha256.Sum256([]byte(t.Masks.Normalized(material))))}, jsontext.AllowInvalidUTF8(true))
	return &call{By: "check", Trial: t.trial, Request: request}
}

// A keyText returns the form in which a request's text is matched and stored.
type keyText func(string) string

// setKey sets c.Request to the masked key that build returns. Redaction can make
// two requests identical, so it also sets a checksum that tells them apart.
func (t *Tape) setKey(c *call, build func(keyText) ([]byte, error)) (err error) {
	c.Request, err = build(func(s string) string { return t.Masks.Normalized(t.Masks.Text(text.LF(s))) })
	if err != nil || t.Masks.Redact == nil || t.original != nil {
		return err
	}
	whole, err := build(func(s string) string { return t.Masks.Normalized(t.Masks.Secrets.Scrub(text.LF(s))) })
	if !bytes.Equal(whole, c.Request) {
		c.Checksum = fmt.Sprintf("%.2x", sha256.Sum256(whole)) // short, to give away little of what is masked
	}
	return err
}

// setReply stores r in c, masked. If masking changes a reply to the app, c also
// keeps the original, for the app to receive.
func (t *Tape) setReply(c *call, r reply) {
	c.Reply, c.Masked, c.original = r, nil, nil
	var masked bool
	if r.Base64 != nil {
		c.Reply.Base64 = []byte(t.Masks.Secrets.Scrub(string(r.Base64)))
		masked = !bytes.Equal(c.Reply.Base64, r.Base64)
	} else {
		var stored string
		stored, masked = t.Masks.Reply(string(r.Text), c.model)
		c.Reply.Text = lines(stored)
	}
	if !c.caller.UnderTest || !masked && !c.hidesText() {
		return
	}
	if c.Masked = &masked; masked {
		c.original = &r
	}
}

// hidesText reports whether masking hid part of the stored reply. Older recordings
// have no Masked field, so for those it looks for the marker.
func (c *call) hidesText() bool {
	if c.Masked != nil {
		return *c.Masked
	}
	return mask.IsIn(string(c.Reply.Text), c.model)
}
