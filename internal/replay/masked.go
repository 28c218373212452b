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

// A Sight says how much of its model's replies the app has seen in a trial.
type Sight int

// The sights, from best to worst.
const (
	Clear    Sight = iota // no reply has a mask
	Original              // it has seen the original of a reply that is stored with a mask
	Masked                // it was replayed a reply with a mask
)

// Sight returns the worst so far.
func (t *Tape) Sight() Sight {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sight
}

// see notes that c's reply has been handed over.
func (t *Tape) see(c *call) {
	if !c.caller.UnderTest {
		return
	}
	if c.original != nil {
		t.sight = max(t.sight, Original)
	} else if c.hidesText() {
		t.sight = Masked
	}
}

// ErrMasked is a verdict or a request that depends on text which is not stored.
var ErrMasked = errors.New("the recorded reply of the app's model is partly masked, so replay cannot know what this makes of the original; " +
	"record the case again, and if that does not help, the app acts on the masked text: redact less, or run this case live")

// Retake reports whether the trial must run again, because it needed the original
// of a masked reply and may call the provider. It then readies the tape for that.
func (t *Tape) Retake() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.wantsOriginal || t.retaken || t.store.Mode != Update {
		return false
	}
	t.app, t.sight, t.retaken = appCalls{}, Clear, true
	for _, c := range t.calls {
		c.used = c.used && c.Trial != t.trial
	}
	return true
}

// redactedPartChanged reports whether want differs from its recording in text that is not stored.
func (t *Tape) redactedPartChanged(want *call) bool {
	if t.sight == Masked { // want then has masks where the recorded request had text
		return false
	}
	return !slices.ContainsFunc(t.calls, func(c *call) bool {
		return bytes.Equal(c.Request, want.Request) && (c.Checksum == want.Checksum || c.Checksum == "")
	})
}

// Remember stores what a check made of an output while its original could be
// seen. material is all that the verdict rests on, once masked, and only its digest is kept.
func (t *Tape) Remember(check, material, verdict string) {
	c := t.finding(check, material)
	c.Reply.Text, c.used, c.fresh = lines(verdict), true, true
	t.locked(func() { t.calls, t.changed = append(slices.DeleteFunc(t.calls, c.sameKey), c), true })
}

// Recall returns what [Tape.Remember] was given, if anything.
func (t *Tape) Recall(check, material string) (verdict string, ok bool) {
	want := t.finding(check, material)
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.calls, want.sameKey)
	if i < 0 {
		return "", false
	}
	t.calls[i].used = true
	return string(t.calls[i].Reply.Text), true
}

// WantOriginal notes that a verdict could not be had from the masked reply.
func (t *Tape) WantOriginal() { t.locked(func() { t.wantsOriginal, t.log.WantsOriginal = true, true }) }

func (t *Tape) finding(check, material string) *call {
	request, _ := json.Marshal(struct { // nothing in it can fail
		Check  string `json:"check,omitzero"`
		Digest string `json:"digest"`
	}{t.Masks.Text(check), fmt.Sprintf("%.12x", sha256.Sum256([]byte(t.Masks.Steady(material))))}, jsontext.AllowInvalidUTF8(true))
	return &call{By: "check", Trial: t.trial, Request: request}
}

// A keyText returns the form in which a request's text is matched and stored.
type keyText func(string) string

// setKey gives c the request that build makes. Two requests can be the same once
// they are redacted, so it also gets a checksum that tells them apart.
func (t *Tape) setKey(c *call, build func(keyText) ([]byte, error)) (err error) {
	c.Request, err = build(func(s string) string { return t.Masks.Steady(t.Masks.Text(text.LF(s))) })
	if err != nil || t.Masks.Redact == nil || t.original != nil {
		return err
	}
	whole, err := build(func(s string) string { return t.Masks.Steady(t.Masks.Secrets.Scrub(text.LF(s))) })
	if !bytes.Equal(whole, c.Request) {
		c.Checksum = fmt.Sprintf("%.2x", sha256.Sum256(whole)) // short, to give away little of what is masked
	}
	return err
}

// setReply stores r in c, masked. If that changes it, the app is given the original.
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

// hidesText reports whether the stored reply lacks some of what the model said.
// Early recordings do not say so, and show it only by the mask itself.
func (c *call) hidesText() bool {
	if c.Masked != nil {
		return *c.Masked
	}
	return mask.IsIn(string(c.Reply.Text), c.model)
}
