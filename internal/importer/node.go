package importer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/secret"
	"example.com/assay/internal/text"
)

// object returns a mapping of keys and values, without those that are empty.
func object(pairs ...any) doc.Node {
	m := doc.Node{Kind: doc.Map}
	for pair := range slices.Chunk(pairs, 2) {
		if n := node(pair[1]); n.Kind != doc.Null {
			n.Key = pair[0].(string)
			m.Items = append(m.Items, n)
		}
	}
	return m
}

func node(value any) doc.Node {
	switch v := value.(type) {
	case string:
		if v != "" {
			return doc.Node{Kind: doc.Text, Value: v}
		}
	case bool:
		if v {
			return doc.Node{Kind: doc.Bool, Value: "true"}
		}
	case float64:
		return doc.Node{Kind: doc.Number, Value: strconv.FormatFloat(v, 'f', -1, 64)}
	case []doc.Node:
		if len(v) > 0 {
			return doc.Node{Kind: doc.List, Items: v}
		}
	case doc.Node:
		if v.Kind != doc.Map || len(v.Items) > 0 {
			return v
		}
	case *doc.Node:
		if v != nil {
			return *v
		}
	}
	return doc.Node{}
}

// with returns m with more keys and values, which replace any that it has.
func with(m doc.Node, pairs ...any) doc.Node { return merge(m, new(object(pairs...))) }

// merge returns base with the members of over, which can be nil, in place of its own.
func merge(base doc.Node, over *doc.Node) doc.Node {
	base.Kind, base.Items = doc.Map, slices.Clone(base.Items)
	for _, item := range members(over) {
		if i := slices.IndexFunc(base.Items, func(n doc.Node) bool { return n.Key == item.Key }); i >= 0 {
			base.Items[i] = item
		} else {
			base.Items = append(base.Items, item)
		}
	}
	return base
}

// first returns the value of the first of the keys that n, which can be nil, has.
func first(n *doc.Node, keys ...string) *doc.Node {
	for _, key := range keys {
		if n != nil && n.Get(key) != nil && n.Get(key).Kind != doc.Null {
			return n.Get(key)
		}
	}
	return nil
}

func members(n *doc.Node) []doc.Node {
	if n == nil || n.Kind != doc.Map {
		return nil
	}
	return n.Items
}

func list(n *doc.Node) []doc.Node {
	if n == nil {
		return nil
	}
	return n.AsList()
}

// str returns a scalar as it was written, and anything larger as JSON.
func str(n *doc.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == doc.List || n.Kind == doc.Map:
		return string(n.JSON())
	}
	return n.Value
}

// others returns the members of n that say something and have none of the keys.
func others(n *doc.Node, keys ...string) []doc.Node {
	return slices.DeleteFunc(slices.Clone(members(n)), func(item doc.Node) bool {
		return item.Kind == doc.Null || item.Defines || !item.Scalar() && len(item.Items) == 0 ||
			slices.ContainsFunc(keys, func(key string) bool { return text.Key(key) == text.Key(item.Key) })
	})
}

// describe returns a key and an excerpt of its value.
func describe(n *doc.Node) string { return n.Key + ": " + excerpt(n) }

// excerpt shows n without credentials, as it is written into the dataset.
func excerpt(n *doc.Node) string { return text.Clip(str(new(masked(*n))), 300) }

func masked(n doc.Node) doc.Node {
	if key := text.Key(n.Key); secret.IsName(n.Key) || key == "env" || key == "headers" || strings.HasSuffix(key, "url") {
		return doc.Node{Kind: doc.Text, Key: n.Key, Value: secret.Mask}
	}
	n.Items = slices.Clone(n.Items)
	for i := range n.Items {
		n.Items[i] = masked(n.Items[i])
	}
	return n
}

// conversation splits an input, which is text or chat messages, into the last
// thing that the user says and what comes before it.
func conversation(n *doc.Node) (input string, history []doc.Node, ok bool) {
	if n == nil || n.Scalar() {
		return str(n), nil, true
	}
	for _, m := range n.AsList() {
		role, content := str(first(&m, "role")), first(&m, "content")
		if role == "" || content == nil || !content.Scalar() {
			return "", nil, false
		}
		// The old way to give examples: system messages that bear a speaker's name.
		if speaker, isExample := strings.CutPrefix(str(first(&m, "name")), "example_"); isExample {
			role = speaker
		}
		history = append(history, object("role", role, "content", doc.Node{Kind: doc.Text, Value: content.Value}))
	}
	last := len(history) - 1
	if last < 0 || last > 0 && str(history[last].Get("role")) == "assistant" {
		return "", nil, false
	}
	return str(history[last].Get("content")), history[:last], true
}

// composite returns an evaluator that combines others by the given aggregator.
func composite(children []doc.Node, aggregator ...any) doc.Node {
	return object("type", "composite", "aggregator", object(aggregator...), "evaluators", children)
}

// anyOf returns an evaluator that passes if one of children does.
func anyOf(children []doc.Node) doc.Node {
	if len(children) == 1 {
		return children[0]
	}
	return composite(children, "type", "threshold", "threshold", math.Floor(1e6/float64(len(children)))/1e6)
}
