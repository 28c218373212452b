package golden

import (
	"slices"
	"strconv"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// earlierKey marks what a request has in common with the one that it extends, at the same place:
//
//	{"$earlier": true}             the whole value
//	{"$earlier": 4}                in a list, the next four items
//	{"$earlier": 900, "then": "…"} the first 900 bytes of a string, and then more
const earlierKey = "$earlier"

// minRepeat is the fewest bytes that are worth a reference to an earlier request.
const minRepeat = 200

// delta returns n with references in place of what it has in common with base.
func delta(base, n *strict.Node) strict.Node {
	d := *n
	if base == nil || base.Kind != n.Kind {
		return d
	}
	switch n.Kind {
	case strict.Text:
		if common := text.WholePrefix(n.Value, base.Value); common >= minRepeat {
			d = reference(n.Key, earlierKey, strict.Number, strconv.Itoa(common))
			d.Items = append(d.Items, strict.Node{Key: "then", Kind: strict.Text, Value: n.Value[common:]})
		}
	case strict.Map:
		d.Items = make([]strict.Node, len(n.Items))
		for i := range n.Items {
			item := &n.Items[i]
			if was := member(base, item.Key); was != nil && equal(was, item) && size(item) >= minRepeat {
				d.Items[i] = reference(item.Key, earlierKey, strict.Bool, "true")
			} else {
				d.Items[i] = delta(was, item)
			}
		}
	case strict.List:
		d.Items = listDelta(base.Items, n.Items)
	}
	return d
}

func listDelta(base, items []strict.Node) (d []strict.Node) {
	for i := 0; i < len(items); {
		same, bytes := 0, 0
		for ; i+same < min(len(base), len(items)) && equal(&base[i+same], &items[i+same]); same++ {
			if bytes < minRepeat {
				bytes += size(&items[i+same])
			}
		}
		switch {
		case bytes >= minRepeat:
			d = append(d, reference("", earlierKey, strict.Number, strconv.Itoa(same)))
		case same > 0:
			d = append(d, items[i:i+same]...)
		default:
			d, same = append(d, delta(itemAt(base, i), &items[i])), 1
		}
		i += same
	}
	return d
}

// apply is the inverse of [delta]. It leaves a reference that base cannot fill.
func apply(base *strict.Node, d strict.Node) strict.Node {
	if base == nil {
		return d
	}
	if ref := member(&d, earlierKey); ref != nil {
		n := *base
		if then, common := member(&d, "then"), count(ref, len(base.Value)); then != nil && common > 0 {
			n.Value = base.Value[:common] + then.Value
		} else if ref.Kind != strict.Bool {
			return d
		}
		return n
	}
	var items []strict.Node
	for _, item := range d.Items {
		at, ref := len(items), member(&item, earlierKey)
		if d.Kind == strict.Map {
			items = append(items, apply(member(base, item.Key), item))
		} else if same := count(ref, len(base.Items)-at); same > 0 && len(item.Items) == 1 {
			items = append(items, base.Items[at:at+same]...)
		} else {
			items = append(items, apply(itemAt(base.Items, at), item))
		}
	}
	d.Items = items
	return d
}

// count returns the number in a reference, or 0 if it is not from 1 to limit.
func count(ref *strict.Node, limit int) int {
	if ref == nil {
		return 0
	}
	if n, _ := strconv.Atoi(ref.Value); n > 0 && n <= limit {
		return n
	}
	return 0
}

// reference returns the object {name: value}, to stand under key.
func reference(key, name string, kind strict.Kind, value string) strict.Node {
	return strict.Node{Key: key, Kind: strict.Map, Items: []strict.Node{{Key: name, Kind: kind, Value: value}}}
}

// member is [strict.Node.Get] for an exact key.
func member(n *strict.Node, key string) *strict.Node {
	if n.Kind != strict.Map {
		return nil
	}
	return itemAt(n.Items, slices.IndexFunc(n.Items, func(item strict.Node) bool { return item.Key == key }))
}

func itemAt(items []strict.Node, i int) *strict.Node {
	if i < 0 || i >= len(items) {
		return nil
	}
	return &items[i]
}

func equal(a, b *strict.Node) bool {
	if a.Kind != b.Kind || a.Key != b.Key || a.Value != b.Value || len(a.Items) != len(b.Items) {
		return false
	}
	if len(a.Items) > 0 && &a.Items[0] == &b.Items[0] {
		return true
	}
	for i := range a.Items {
		if !equal(&a.Items[i], &b.Items[i]) {
			return false
		}
	}
	return true
}
