package replay

import (
	"bytes"
	"slices"
	"sync"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/golden"
)

// A keyText gives a request's text the form in which it is matched and stored.
type keyText struct {
	mask, normalize func(string) string
}

// of returns s masked and normalised.
func (k keyText) of(s string) string { return k.normalize(k.mask(text.LF(s))) }

// A keyBuilder returns a request as compact JSON.
type keyBuilder func(keyText) ([]byte, error)

// setKey gives c the request that build returns. former builds each form that the
// request could have had in format 1; with none, only its masks could have differed.
func (t *Tape) setKey(c *call, build keyBuilder, former ...keyBuilder) (err error) {
	c.request, c.Checksum, c.hidden, err = t.buildKey(build, t.Masks.Text)
	c.Key = golden.Key(c.request)
	if former == nil && t.Masks.Redact == nil {
		return err
	} else if former == nil {
		former = []keyBuilder{build}
	}
	c.former = sync.OnceValue(func() (keys []formerKey) {
		for _, build := range former {
			request, checksum, _, _ := t.buildKey(build, t.Masks.Plain) // it fails only if the present form has
			keys = append(keys, formerKey{golden.Key(request), checksum})
		}
		return keys
	})
	return err
}

// Grading gives the text that the trial's judges are about to grade.
func (t *Tape) Grading(answer string) { t.locked(func() { t.answer = answer }) }

// setModelKey is setKey for a request that Assay makes. If normalising would change the
// answer that is being graded, build also gets that answer as it is: a verdict on one
// date is no verdict on another.
func (t *Tape) setModelKey(c *call, build func(k keyText, answer golden.Lines) ([]byte, error)) error {
	var answer string
	t.locked(func() { answer = t.answer })
	plain := func(k keyText) ([]byte, error) { return build(k, "") }
	if c.caller.InTalk || t.Masks.Normalized(answer) == answer {
		return t.setKey(c, plain)
	}
	return t.setKey(c, func(k keyText) ([]byte, error) { return build(k, golden.Lines(k.mask(text.LF(answer)))) }, plain)
}

// buildKey returns a masked request, and the texts that redaction hid in it. That can make
// two requests identical, so it also returns a checksum that tells them apart.
func (t *Tape) buildKey(build keyBuilder, mask func(string) string) (request []byte, checksum string, hidden []string, err error) {
	request, err = build(keyText{mask, t.Masks.Normalized})
	if err != nil || t.Masks.Redact == nil || t.original != nil {
		return request, "", nil, err
	}
	whole, err := build(keyText{t.Masks.Secrets.Scrub, func(s string) string {
		s = t.Masks.Normalized(s)
		hidden = append(hidden, t.Masks.Hidden(s)...)
		return s
	}})
	if !bytes.Equal(whole, request) {
		checksum = text.Digest(whole, 2) // short, to give away little of what is masked
	}
	return request, checksum, text.Distinct(hidden), err
}

// redactedPartChanged reports whether want differs from its recording only in
// redacted text, going by the checksums.
func (t *Tape) redactedPartChanged(want, found *call) bool {
	agrees := func(c *call) bool { return c.Key == want.Key && (c.Checksum == want.Checksum || c.Checksum == "") }
	// A request that was built from a masked reply cannot have the original's checksum.
	return t.masking != ReplayedMasked && !agrees(found) && !slices.ContainsFunc(t.calls, func(c *call) bool { return !c.replaced && agrees(c) })
}
