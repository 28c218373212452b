package golden

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lines is text that is stored as a list of its lines, so that it diffs well.
type Lines string

// MarshalJSONTo writes a list, or a string if there is only one line.
func (l Lines) MarshalJSONTo(enc *jsontext.Encoder) error {
	if !strings.Contains(string(l), "\n") {
		return enc.WriteToken(jsontext.String(string(l)))
	}
	err := enc.WriteToken(jsontext.BeginArray)
	for line := range strings.SplitSeq(string(l), "\n") {
		err = cmp.Or(err, enc.WriteToken(jsontext.String(line)))
	}
	return cmp.Or(err, enc.WriteToken(jsontext.EndArray))
}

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
