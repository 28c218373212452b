package golden

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/endpoint"
)

// A part is a piece of a reply's text. It is stored as a string, or else in one of the compact forms.
type part struct {
	literal string
	compact
}

type compact struct {
	*events
	*numbers
}

func (p part) MarshalJSONTo(enc *jsontext.Encoder) error {
	if p.compact == (compact{}) {
		return enc.WriteToken(jsontext.String(p.literal))
	}
	if p.events != nil {
		return json.MarshalEncode(enc, p.events)
	}
	return json.MarshalEncode(enc, p.numbers)
}

func (p *part) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &p.literal)
	}
	var both struct {
		events
		numbers
	}
	err := json.UnmarshalDecode(dec, &both, json.RejectUnknownMembers(true))
	if both.Template != nil {
		p.events = &both.events
	} else {
		p.numbers = &both.numbers
	}
	return err
}

// split returns the parts that [join] makes text from.
func split(text, contentType string) (parts []part) {
	if !strings.Contains(contentType, "stream") && !strings.Contains(contentType, "ndjson") && !endpoint.IsStream([]byte(text[:min(len(text), 64)])) {
		return splitNumbers(text)
	}
	for _, p := range splitEvents(text) {
		if p.events == nil {
			parts = append(parts, splitEchoes(p.literal)...)
		} else {
			parts = append(parts, p)
		}
	}
	return parts
}

// echo matches the keys under which the Responses API repeats parts of the request.
var echo = regexp.MustCompile(`"(instructions|tools)": ?`)

// splitEchoes gives each long echo a part of its own, so that it can be shared.
func splitEchoes(text string) (parts []part) {
	start := 0
	for _, match := range echo.FindAllStringIndex(text, -1) {
		at := match[1]
		if at < start {
			continue
		}
		if value, err := jsontext.NewDecoder(strings.NewReader(text[at:])).ReadValue(); err == nil && len(value) >= minShared {
			parts = append(parts, part{literal: text[start:at]}, part{literal: text[at : at+len(value)]})
			start = at + len(value)
		}
	}
	if start < len(text) {
		parts = append(parts, part{literal: text[start:]})
	}
	return parts
}

var errParts = errors.New("their lengths do not agree")

// join returns the text that stored parts make.
func join(stored []byte) ([]byte, error) {
	var parts []part
	err := json.Unmarshal(stored, &parts)
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	text := s.text[:0]
	for i := 0; i < len(parts) && err == nil; i++ {
		switch p := parts[i]; {
		case len(text) > 2*endpoint.MaxReply:
			err = endpoint.ErrLongReply
		case p.events != nil:
			text, err = p.events.appendTo(text)
		case p.numbers != nil:
			text, err = p.numbers.appendTo(text)
		default:
			text = append(text, p.literal...)
		}
	}
	s.text = text
	return bytes.Clone(text), err
}
