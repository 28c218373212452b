package importer

import (
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/mask"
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

// with returns m with more keys and values, which replace any that it has.
func with(m strict.Node, pairs ...any) strict.Node { return merge(m, new(object(pairs...))) }

// merge returns base with the members of over added, replacing any with the same
// key. over may be nil.
func merge(base strict.Node, over *strict.Node) strict.Node {
	base.Kind, base.Items = strict.Map, slices.Clone(base.Items)
	for _, item := range members(over) {
		if i := slices.IndexFunc(base.Items, func(n strict.Node) bool { return n.Key == item.Key }); i >= 0 {
			base.Items[i] = item
		} else {
			base.Items = append(base.Items, item)
		}
	}
	return base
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

// describe returns a key and an excerpt of its value.
func describe(n *strict.Node) string { return n.Key + ": " + excerpt(n) }

// excerpt returns a short form of n with credentials masked, because it is written
// into the dataset.
func excerpt(n *strict.Node) string { return wording.Clip(str(new(masked(*n))), 300) }

func masked(n strict.Node) strict.Node {
	if key := naming.Key(n.Key); isSecret(n.Key) || key == "env" || key == "headers" || strings.HasSuffix(key, "url") {
		return strict.Node{Kind: strict.Text, Key: n.Key, Value: mask.Marker}
	}
	n.Items = slices.Clone(n.Items)
	for i := range n.Items {
		n.Items[i] = masked(n.Items[i])
	}
	return n
}

// conversation splits an input, which is text or chat messages, into the last
// thing that the user says and what comes before it.
func conversation(n *strict.Node) (input string, history []strict.Node, ok bool) {
	if n == nil || n.Scalar() {
		return str(n), nil, true
	}
	for _, m := range n.AsList() {
		role, content := str(first(&m, "role")), first(&m, "content")
		if role == "" || content == nil || !content.Scalar() {
			return "", nil, false
		}
		// An older convention gives examples as system messages named example_user or
		// example_assistant.
		if speaker, isExample := strings.CutPrefix(str(first(&m, "name")), "example_"); isExample {
			role = speaker
		}
		history = append(history, object("role", role, "content", strict.Node{Kind: strict.Text, Value: content.Value}))
	}
	last := len(history) - 1
	if last < 0 || last > 0 && str(history[last].Get("role")) == "assistant" {
		return "", nil, false
	}
	return str(history[last].Get("content")), history[:last], true
}

func isTrue(n *strict.Node) bool { return strings.EqualFold(str(n), "true") }

// texts returns a list of texts.
func texts(values []string) strict.Node {
	list := strict.Node{Kind: strict.List}
	for _, v := range values {
		list.Items = append(list.Items, textNode(v))
	}
	return list
}
