package golden

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
)

// Lines is text that is stored as a list of its lines, so that it diffs well.
type Lines string

// AppendJSON appends a list, or a string if there is only one line.
func (l Lines) AppendJSON(b []byte) []byte {
	if !strings.Contains(string(l), "\n") {
		return strict.AppendQuote(b, string(l))
	}
	before := byte('[')
	for line := range strings.SplitSeq(string(l), "\n") {
		b, before = strict.AppendQuote(append(b, before), line), ','
	}
	return append(b, ']')
}

// MarshalJSON returns what [Lines.AppendJSON] appends.
func (l Lines) MarshalJSON() ([]byte, error) { return l.AppendJSON(nil), nil }

// UnmarshalJSONFrom reads either form.
func (l *Lines) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '[' {
		return json.UnmarshalDecode(dec, (*string)(l))
	}
	var list []string
	err := json.UnmarshalDecode(dec, &list)
	*l = Lines(strings.Join(list, "\n"))
	return err
}
