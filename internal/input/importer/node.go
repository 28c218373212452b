package importer

import (
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
)

// object returns a mapping of keys and values, without those that are empty.
func object(pairs ...any) strict.Node {
	m := strict.Node{Kind: strict.Map}
	for pair := range slices.Chunk(pairs, 2) {
		if n := node(pair[1]); n.Kind != strict.Null {
			n.Key = pair[0].(string)
			m.Items = append(m.Items, n)
		}
	}
	return m
}

// node converts a Go value. An empty one becomes null.
func node(value any) strict.Node {
	switch v := value.(type) {
	case string:
		if v != "" {
			return strict.Node{Kind: strict.Text, Value: v}
		}
	case bool:
		if v {
			return strict.Node{Kind: strict.Bool, Value: "true"}
		}
	case float64:
		return strict.Node{Kind: strict.Number, Value: strconv.FormatFloat(v, 'f', -1, 64)}
	case []strict.Node:
		if len(v) > 0 {
			return strict.Node{Kind: strict.List, Items: v}
		}
	case strict.Node:
		if v.Kind != strict.Map || len(v.Items) > 0 {
			return v
		}
	case *strict.Node:
		if v != nil {
			return *v
		}
	}
	return strict.Node{}
}

// textNode is like node, but keeps an empty text.
func textNode(s string) strict.Node { return strict.Node{Kind: strict.Text, Value: s} }

// with returns m with more keys and values, which replace any that it has.
func with(m strict.Node, pairs ...any) strict.Node { return merge(m, new(object(pairs...))) }

// merge returns base with the members of each of over added, replacing any with the same
// key. Any of over may be nil.
func merge(base strict.Node, over ...*strict.Node) strict.Node {
	base.Kind, base.Items = strict.Map, slices.Clone(base.Items)
	for _, m := range over {
		for _, item := range members(m) {
			if known := exactly(&base, item.Key); known != nil {
				*known = item
			} else {
				base.Items = append(base.Items, item)
			}
		}
	}
	return base
}

// union returns a new mapping with the members of all, of which a later one wins.
func union(all ...*strict.Node) strict.Node { return merge(strict.Node{}, all...) }

// exactly returns the member of n whose key is just as given, or nil.
func exactly(n *strict.Node, key string) *strict.Node {
	if i := slices.IndexFunc(n.Items, func(item strict.Node) bool { return item.Key == key }); i >= 0 {
		return &n.Items[i]
	}
	return nil
}

// rewrite returns a copy of n in which change has been applied to each value, the innermost
// first. It stops at an error.
func rewrite(n strict.Node, change func(*strict.Node) error) (_ strict.Node, err error) {
	n.Items = slices.Clone(n.Items)
	for i := range n.Items {
		if n.Items[i], err = rewrite(n.Items[i], change); err != nil {
			return n, err
		}
	}
	err = change(&n)
	return n, err
}

// edit is like rewrite, for a change that cannot fail.
func edit(n strict.Node, change func(*strict.Node)) strict.Node {
	n, _ = rewrite(n, func(n *strict.Node) error { change(n); return nil })
	return n
}

// first returns n's value for the first of the keys that is present and not null.
// n may be nil.
func first(n *strict.Node, keys ...string) *strict.Node {
	for _, key := range keys {
		if n != nil && n.Get(key) != nil && n.Get(key).Kind != strict.Null {
			return n.Get(key)
		}
	}
	return nil
}

func members(n *strict.Node) []strict.Node {
	if n == nil || n.Kind != strict.Map {
		return nil
	}
	return n.Items
}

func list(n *strict.Node) []strict.Node {
	if n == nil {
		return nil
	}
	return n.AsList()
}

// str returns a scalar as it was written, and anything larger as JSON.
func str(n *strict.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == strict.List || n.Kind == strict.Map:
		return string(n.JSON())
	}
	return n.Value
}

// others returns the non-empty members of n whose keys are not among keys.
func others(n *strict.Node, keys ...string) []strict.Node {
	return slices.DeleteFunc(slices.Clone(members(n)), func(item strict.Node) bool {
		return item.Kind == strict.Null || item.Defines || !item.Scalar() && len(item.Items) == 0 ||
			slices.ContainsFunc(keys, func(key string) bool { return naming.Key(key) == naming.Key(item.Key) })
	})
}

// without returns the mapping of n's others.
func without(n *strict.Node, keys ...string) *strict.Node {
	return &strict.Node{Kind: strict.Map, Items: others(n, keys...)}
}

// describe returns a key and an excerpt of its value.
func describe(n *strict.Node) string { return n.Key + ": " + excerpt(n) }

func isTrue(n *strict.Node) bool { return strings.EqualFold(str(n), "true") }

// texts returns a list of texts.
func texts(values []string) strict.Node {
	list := strict.Node{Kind: strict.List}
	for _, v := range values {
		list.Items = append(list.Items, textNode(v))
	}
	return list
}
