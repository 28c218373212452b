// Package strict reads YAML and JSON into one kind of tree, and decodes that tree
// into Go values strictly: every key must be known, text stays as it was typed,
// and each mistake is reported with its file, line and remedy.
package strict

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"example.com/assay/internal/base/naming"
)

// maxDepth bounds nesting, far above any real document.
const maxDepth = 200

// ErrTooDeep is wrapped by the error for a value that nests too deeply.
var ErrTooDeep = fmt.Errorf("it nests more than %d levels deep; flatten it", maxDepth)

// A Kind is the type of a [Node].
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Text
	Number
	Bool
	List
	Map
)

// String describes the kind for an error message.
func (k Kind) String() string {
	return [...]string{"nothing", "text", "a number", "true or false", "a list", "a mapping"}[k]
}

// A Node is a value in a document.
type Node struct {
	Kind Kind
	// Commented marks YAML text that was probably cut short by a # comment, as in: order #42.
	Commented bool
	// Defines marks a top-level YAML member that holds an anchor which some alias uses.
	Defines bool
	// Anchored marks a YAML value that has an anchor.
	Anchored bool
	// Folded marks text that YAML joined into one line from several below its key.
	Folded bool
	// Bare marks a single value written without brackets where a list was expected.
	Bare bool
	// Column, from 1, is set if the value comes from a table's cell.
	Column uint16
	// Line is where the value starts or, in a mapping, where its key does.
	Line int32
	// Key is the value's key, if it is in a mapping.
	Key string
	// Value is a scalar, as it was written.
	Value string
	// Items holds the members of a list or a mapping, in order.
	Items []Node
}

// Scalar reports whether n is text, a number or a Boolean.
func (n *Node) Scalar() bool { return n.Kind == Text || n.Kind == Number || n.Kind == Bool }

// AsList returns the items of a list, or else n alone: one value needs no brackets.
func (n *Node) AsList() []Node {
	if n.Kind == List {
		return n.Items
	}
	return []Node{*n}
}

// Get returns the member of a mapping that has the given key, or nil.
func (n *Node) Get(key string) *Node {
	if n.Kind != Map {
		return nil
	}
	for i := range n.Items {
		if n.Items[i].Key == key {
			return &n.Items[i]
		}
	}
	key = naming.Key(key)
	for i := range n.Items {
		if naming.Key(n.Items[i].Key) == key {
			return &n.Items[i]
		}
	}
	return nil
}

// Has reports whether n is a mapping with any of the keys.
func (n *Node) Has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

// At returns the member with the given key, or n itself if there is none. It is
// the best node to blame for a mistake in that member.
func (n *Node) At(key string) *Node { return cmp.Or(n.Get(key), n) }

// AppendIdentity appends a cache key for n. Two nodes have the same key only if
// they decode to the same value.
func (n *Node) AppendIdentity(b []byte) []byte {
	b = strconv.AppendBool(strconv.AppendBool(append(b, byte(n.Kind)), n.Commented), n.Folded)
	b = append(binary.AppendUvarint(b, uint64(len(n.Key))), n.Key...)
	b = append(binary.AppendUvarint(b, uint64(len(n.Value))), n.Value...)
	b = binary.AppendUvarint(b, uint64(len(n.Items)))
	for i := range n.Items {
		b = n.Items[i].AppendIdentity(b)
	}
	return b
}

// JSON returns n as compact JSON. Keys keep their order and numbers their digits.
func (n *Node) JSON() []byte { return n.AppendJSON(nil) }

// AppendJSON appends what [Node.JSON] returns to b.
func (n *Node) AppendJSON(b []byte) []byte {
	switch n.Kind {
	case Null:
		return append(b, "null"...)
	case Text:
		return AppendQuote(b, n.Value)
	case Number:
		return append(b, jsonNumber(n.Value)...)
	case Bool:
		return append(b, naming.Key(n.Value)...)
	}
	brackets := "[]"
	if n.Kind == Map {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	for i := range n.Items {
		if i > 0 {
			b = append(b, ',')
		}
		if n.Kind == Map {
			b = append(AppendQuote(b, n.Items[i].Key), ':')
		}
		b = n.Items[i].AppendJSON(b)
	}
	return append(b, brackets[1])
}
