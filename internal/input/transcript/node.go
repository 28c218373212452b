package transcript

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A node is a JSON value, and whether it has been read. A nil node is an absent value.
type node struct {
	name string // its key, as written
	key  string // its key, folded
	raw  jsontext.Value

	parent, first, next *node

	jsonKind jsontext.Kind
	hasText  bool // whether it is or holds a string that is not empty
	state    state
}

type state uint8

const (
	unread  state = iota
	taken         // read, including everything inside it
	opened        // partly read: each member has its own state
	skipped       // deliberately ignored: it may hold text, but no call
)

// fold makes toolCalls and tool_calls one key, as SDKs spell them either way.
// The keys in this package's code and tables are folded.
func fold(key string) string { return strings.ToLower(separators.Replace(key)) }

var separators = strings.NewReplacer("_", "", "-", "")

func (n *node) kind() jsontext.Kind {
	if n == nil {
		return 'n'
	}
	return n.jsonKind
}

func (n *node) isObject() bool { return n.kind() == '{' }
func (n *node) isList() bool   { return n.kind() == '[' }
func (n *node) isString() bool { return n.kind() == '"' }
func (n *node) isTrue() bool   { return n.kind() == 't' }

// isEmpty reports whether n is null, "", [] or {}.
func (n *node) isEmpty() bool {
	switch n.kind() {
	case '"':
		return !n.hasText
	case 'n', '[', '{':
		return n == nil || n.first == nil
	}
	return false
}

// children yields an object's members or a list's items.
func (n *node) children() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n == nil {
			return
		}
		for child := n.first; child != nil; child = child.next {
			if !yield(child) {
				return
			}
		}
	}
}

// get returns the first unread, non-null member with one of the keys, trying them in order.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		for m := range n.children() {
			if m.key == key && m.state == unread && m.kind() != 'n' {
				return m
			}
		}
	}
	return nil
}

// has reports whether n has any of the keys, even as null.
func (n *node) has(keys ...string) bool {
	for m := range n.children() {
		if slices.Contains(keys, m.key) {
			return true
		}
	}
	return false
}

// label is like get, but accepts only a non-empty string or a number, such as a name or an id.
func (n *node) label(keys ...string) *node {
	for _, key := range keys {
		if m := n.get(key); m.isString() && m.hasText || m.kind() == '0' {
			return m
		}
	}
	return nil
}

func (n *node) mark(s state) *node {
	if n != nil {
		n.state = s
	}
	return n
}

// take marks n as read, and returns its text.
func (n *node) take() string { return n.mark(taken).text() }

// text returns a string's text, and any other value as JSON.
func (n *node) text() string {
	if n == nil {
		return ""
	}
	return plainText(n.raw)
}

func plainText(v jsontext.Value) string {
	if v.Kind() != '"' {
		return string(v)
	}
	if bytes.IndexByte(v, '\\') < 0 && utf8.Valid(v) {
		return string(v[1 : len(v)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, v) // the only error is invalid UTF-8, which it replaces
	return string(text)
}

// path returns the steps from the top-level item to n, for error messages. List
// items count from 1.
func (n *node) path() (steps []string) {
	for ; n.parent != nil; n = n.parent {
		step := fmt.Sprintf("%q", n.name)
		if n.parent.isList() {
			noun := "item"
			if n.parent.key == "content" || n.parent.key == "parts" {
				noun = "part"
			}
			step = fmt.Sprint(noun, " ", 1+slices.Index(slices.Collect(n.parent.children()), n))
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}

// add gives n a new first member.
func (n *node) add(m *node) { m.parent, m.next, n.first = n, n.first, m }
