package golden

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Reply is the answer to a call. Only an HTTP response has a status.
type Reply struct {
	Status      int    `json:"status,omitzero"`
	ContentType string `json:"content_type,omitzero"`
	Location    string `json:"location,omitzero"`
	Text        Lines  `json:"text,omitzero"`
	// Base64 is a body that is not text.
	Base64 []byte `json:"base64,omitzero"`
	// Err says why the text could not be rebuilt, in which case the reply must not be used.
	Err error `json:"-"`

	parts jsontext.Value // as they were read, to be written again unchanged
	sum   string         // the checksum that was read
}

// A storedReply has either its text or the parts that make it.
type storedReply struct {
	Reply
	Parts jsontext.Value `json:"parts,omitzero"`
}

// WithBody returns a reply with r's status and headers, and the given body.
func (r Reply) WithBody(body []byte) Reply {
	r = Reply{Status: r.Status, ContentType: r.ContentType, Location: r.Location}
	if utf8.Valid(body) {
		r.Text = Lines(body)
	} else {
		r.Base64 = body
	}
	return r
}

// Body returns the text, or the body that is not text.
func (r Reply) Body() []byte {
	if r.Base64 != nil {
		return r.Base64
	}
	return []byte(r.Text)
}

func (r Reply) checksum() string {
	if r.Err != nil {
		return r.sum
	}
	return digest(r.Body(), 3)
}

func (r Reply) store() storedReply {
	s := storedReply{r, r.parts}
	if s.Parts == nil && r.Status != 0 {
		if parts := split(string(r.Text), r.ContentType); len(parts) > 1 || len(parts) == 1 && parts[0].literal == "" {
			s.Parts, _ = json.Marshal(parts, json.Deterministic(true)) // text is valid UTF-8, so nothing can fail
		}
	}
	if s.Parts != nil {
		s.Text = ""
	}
	return s
}

func (d *Folder) openReply(s storedReply) Reply {
	r := s.Reply
	if r.parts = s.Parts; r.parts == nil {
		return r
	}
	data := r.parts
	if bytes.Contains(data, []byte(sharedKey)) {
		tree, err := d.resolve(parseTree(data))
		if data, r.Err = tree.JSON(), err; err != nil {
			return r
		}
	}
	text, err := join(data)
	if r.Text = Lines(text); err != nil {
		r.Err = fmt.Errorf("its parts are damaged: %w", err)
	}
	return r
}
