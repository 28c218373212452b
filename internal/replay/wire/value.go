package wire

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
)

// A value is JSON that is read only as far as it is asked about. A value that is
// absent, malformed or of another kind has no members, items or text.
type value []byte

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func (v value) kind() jsontext.Kind { return jsontext.Value(v).Kind() }

func (v value) isValid() bool { return jsontext.Value(v).IsValid(lenient...) }

// A cursor reads the values in some JSON, in place.
type cursor struct {
	*jsontext.Decoder
	data value
}

func (v value) cursor() cursor {
	return cursor{jsontext.NewDecoder(bytes.NewBuffer(v), lenient...), v}
}

// enter returns a cursor inside v, if v is of the given kind.
func (v value) enter(kind jsontext.Kind) (c cursor, ok bool) {
	if v.kind() != kind {
		return c, false
	}
	c = v.cursor()
	_, err := c.ReadToken()
	return c, err == nil
}

// next returns the next value, or nil if there is none.
func (c cursor) next() value {
	if kind := c.PeekKind(); kind == '}' || kind == ']' {
		return nil
	}
	raw, err := c.ReadValue()
	if err != nil {
		return nil
	}
	end := int(c.InputOffset())
	return c.data[end-len(raw) : end : end]
}

// heads yields each key of an object with the rest of the data, which starts with
// the key's value. A caller that stops has not paid for reading that value.
func (v value) heads() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for c, ok := v.enter('{'); ok; ok = c.next() != nil {
			key := c.next()
			if key == nil || !yield(key.text(), bytes.TrimLeft(v[c.InputOffset():], ": \t\r\n")) {
				return
			}
		}
	}
}

func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for c, ok := v.enter('{'); ok; {
			key, member := c.next(), c.next()
			ok = member != nil && yield(key.text(), member)
		}
	}
}

func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		for c, ok := v.enter('['); ok; {
			item := c.next()
			ok = item != nil && yield(item)
		}
	}
}

func (v value) first() value {
	for item := range v.items() {
		return item
	}
	return nil
}

// get returns the value under a path of keys, or nil if it is absent or null.
func (v value) get(path ...string) value {
	if len(path) == 0 {
		return v
	}
	for key, member := range v.members() {
		if key == path[0] && member.kind() != 'n' {
			return member.get(path[1:]...)
		}
	}
	return nil
}

// text returns the string that v starts with.
func (v value) text() string {
	if v.kind() != '"' {
		return ""
	}
	if end := bytes.IndexAny(v[1:], `"\`) + 1; v[0] == '"' && end > 0 && v[end] == '"' {
		return string(v[1:end])
	}
	text, _ := jsontext.AppendUnquote(nil, v.cursor().next()) // it replaces invalid UTF-8
	return string(text)
}

func quote(s string) value { return strict.AppendQuote(nil, s) }

// join returns values between two delimiters, separated by commas.
func join(opening string, values []value, closing string) value {
	joined := value(opening)
	for i, v := range values {
		if i > 0 {
			joined = append(joined, ',')
		}
		joined = append(joined, v...)
	}
	return append(joined, closing...)
}
