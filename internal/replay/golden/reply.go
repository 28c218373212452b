package golden

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
)

// A Reply is the answer to a call. Only an HTTP response has a status.
type Reply struct {
	Status      int    `json:"status,omitzero"`
	ContentType string `json:"content_type,omitzero"`
	Location    string `json:"location,omitzero"`
	Body        []byte `json:"-"`
	// Binary reports that the body is not text.
	Binary bool `json:"-"`
	// Err says why the body could not be rebuilt, in which case the reply must not be used.
	Err error `json:"-"`

	parts jsontext.Value // as they were read, to be written again unchanged
	sum   string         // the checksum that was read
}

// A storedReply has its body in one of three forms.
type storedReply struct {
	Reply
	Text   Lines          `json:"text,omitzero"`
	Base64 []byte         `json:"base64,omitzero"`
	Parts  jsontext.Value `json:"parts,omitzero"`
}

// WithBody returns a reply with r's status and headers, and the given body.
func (r Reply) WithBody(body []byte) Reply {
	return Reply{Status: r.Status, ContentType: r.ContentType, Location: r.Location, Body: body, Binary: !utf8.Valid(body)}
}

func (r Reply) checksum() string {
	if r.Err != nil {
		return r.sum
	}
	return text.Digest(r.Body, 3)
}

func (r Reply) store() storedReply {
	switch {
	case r.parts != nil:
		return storedReply{Reply: r, Parts: r.parts}
	case r.Binary:
		return storedReply{Reply: r, Base64: r.Body}
	}
	text := string(r.Body)
	if r.Status != 0 {
		if parts := split(text, r.ContentType); len(parts) > 1 || len(parts) == 1 && parts[0].literal == "" {
			data, _ := json.Marshal(parts) // text is valid UTF-8, so nothing can fail
			return storedReply{Reply: r, Parts: data}
		}
	}
	return storedReply{Reply: r, Text: Lines(text)}
}

func (d *Folder) openReply(s storedReply) Reply {
	r := s.Reply
	switch {
	case s.Parts != nil:
		r.parts = s.Parts
		r.Body, r.Err = d.rebuild(s.Parts)
	case s.Base64 != nil:
		r.Body, r.Binary = s.Base64, true
	default:
		r.Body = []byte(s.Text)
	}
	return r
}

func (d *Folder) rebuild(parts []byte) ([]byte, error) {
	if bytes.Contains(parts, []byte(sharedKey)) {
		tree, err := d.resolve(parseTree(parts))
		if err != nil {
			return nil, err
		}
		parts = tree.JSON()
	}
	body, err := join(parts)
	if err != nil {
		return nil, fmt.Errorf("its parts are damaged: %w", err)
	}
	return body, nil
}
