package traces

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
)

// lenient accepts what exporters write: they cut text in the middle of a character, and repeat keys.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A value is parsed JSON that keeps its text, so that long integers stay exact and messages
// reach package transcript as they were. A nil value is absent, and has every method.
type value struct {
	key   string
	raw   []byte
	items []*value
}

const maxDepth = 200

// parse returns the one value in data, or nil if data is not that.
func parse(data []byte) *value {
	p := parser{jsontext.NewDecoder(bytes.NewBuffer(data), lenient), data}
	v := p.value()
	if _, err := p.ReadToken(); !errors.Is(err, io.EOF) {
		return nil
	}
	return v
}

type parser struct {
	*jsontext.Decoder
	data []byte
}

func (p parser) value() *value {
	kind := p.PeekKind()
	if kind != '{' && kind != '[' || p.StackDepth() > maxDepth {
		raw, err := p.ReadValue()
		if end := int(p.InputOffset()); err == nil {
			return &value{raw: p.data[end-len(raw) : end]}
		}
		return nil
	}
	_, _ = p.ReadToken() // it has been peeked at
	v, start := new(value), p.InputOffset()-1
	for next := p.PeekKind(); next != '}' && next != ']'; next = p.PeekKind() {
		var key string
		if kind == '{' {
			name, err := p.ReadToken()
			if err != nil {
				return nil
			}
			key = name.String()
		}
		item := p.value()
		if item == nil {
			return nil
		}
		item.key, v.items = key, append(v.items, item)
	}
	if _, err := p.ReadToken(); err != nil {
		return nil
	}
	v.raw = p.data[start:p.InputOffset()]
	return v
}

// textValue returns s as a value.
func textValue(s string) *value { return &value{raw: strict.AppendQuote(nil, s)} }

// listOf returns a list of the items that are present.
func listOf(items ...*value) *value { return compose("[]", items) }

// objectOf returns an object of the members that are present.
func objectOf(members ...*value) *value { return compose("{}", members) }

func compose(brackets string, items []*value) *value {
	v := &value{raw: []byte{brackets[0]}}
	for _, item := range items {
		if item == nil {
			continue
		}
		if len(v.items) > 0 {
			v.raw = append(v.raw, ',')
		}
		if brackets == "{}" {
			v.raw = append(append(v.raw, textValue(item.key).raw...), ':')
		}
		v.raw, v.items = append(v.raw, item.raw...), append(v.items, item)
	}
	v.raw = append(v.raw, brackets[1])
	return v
}

// named returns v as a member with the given key.
func (v *value) named(key string) *value {
	if v == nil {
		return nil
	}
	return &value{key, v.raw, v.items}
}

func (v *value) is(kind byte) bool { return v != nil && len(v.raw) > 0 && v.raw[0] == kind }
func (v *value) isObject() bool    { return v.is('{') }
func (v *value) isList() bool      { return v.is('[') }
func (v *value) isText() bool      { return v.is('"') }

// get returns the first of the members that is there and not null. Keys are given in lower
// case with no underscores, and match both traceId and trace_id.
func (v *value) get(keys ...string) *value {
	for _, key := range keys {
		for _, m := range v.members() {
			if sameKey(m.key, key) && !m.is('n') {
				return m
			}
		}
	}
	return nil
}

func sameKey(spelt, key string) bool {
	at := 0
	for _, c := range []byte(spelt) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c != '_' {
			if at == len(key) || key[at] != c {
				return false
			}
			at++
		}
	}
	return at == len(key)
}

func (v *value) members() []*value {
	if !v.isObject() {
		return nil
	}
	return v.items
}

func (v *value) list() []*value {
	if !v.isList() {
		return nil
	}
	return v.items
}

func (v *value) first() *value {
	if len(v.list()) == 0 {
		return nil
	}
	return v.items[0]
}

// text returns a string's content, or the JSON of anything else.
func (v *value) text() string {
	switch {
	case v == nil, v.is('n'):
		return ""
	case v.isText():
		s, _ := jsontext.AppendUnquote(nil, v.raw) // it replaces invalid UTF-8
		return string(s)
	}
	compact := jsontext.Value(bytes.Clone(v.raw))
	_ = compact.Compact(lenient)
	return strings.ToValidUTF8(string(compact), "\uFFFD")
}

// number returns a number, which may be in a string, or 0.
func (v *value) number() float64 {
	f, err := strconv.ParseFloat(v.text(), 64)
	if err != nil || !(f >= 0 && f < 1e20) {
		return 0
	}
	return f
}

// decoded returns the list or object that a string holds as JSON, however often it was encoded, or else v.
func (v *value) decoded() *value {
	for inner := v; inner.isText(); {
		s := strings.TrimSpace(inner.text())
		if s == "" || !strings.ContainsAny(s[:1], `[{"`) {
			break
		}
		if inner = parse([]byte(s)); inner.isObject() || inner.isList() {
			return inner
		}
	}
	return v
}
