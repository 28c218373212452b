package importer

import (
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/strict"
)

// dereference returns n with each {$ref: FILE#/PATH} replaced by what it names. One that
// leads nowhere stays, as it may belong to a JSON Schema.
func (d *Dataset) dereference(f file, root *strict.Node, n strict.Node, depth int) strict.Node {
	if ref := str(first(&n, "$ref")); ref != "" && !d.tooLarge && depth < maxNesting {
		name, pointer, _ := strings.Cut(ref, "#")
		from, within := f, root
		if found, err := f.beside(name); name != "" && err == nil {
			content, _ := d.read(found[0])
			from, within = found[0], &content
		} else if name != "" {
			within = nil
		}
		if target := pointTo(within, pointer); target != nil && target.Kind != strict.Null && d.afford(target.Size()) {
			resolved := d.dereference(from, within, *target, depth+1)
			if resolved.Kind == strict.Map {
				resolved = merge(resolved, without(&n, "$ref"))
			}
			resolved.Key, resolved.Line = n.Key, n.Line
			return resolved
		}
	}
	n.Items = slices.Clone(n.Items)
	for i := range n.Items {
		n.Items[i] = d.dereference(f, root, n.Items[i], depth)
	}
	return n
}

var unescapeStep = strings.NewReplacer("~1", "/", "~0", "~").Replace

// pointTo follows a JSON pointer. It returns nil if that leads nowhere.
func pointTo(n *strict.Node, pointer string) *strict.Node {
	for _, step := range strings.Split(pointer, "/")[1:] {
		if n == nil {
			return nil
		}
		if i, err := strconv.Atoi(step); err == nil && n.Kind == strict.List && 0 <= i && i < len(n.Items) {
			n = &n.Items[i]
		} else {
			n = exactly(n, unescapeStep(step))
		}
	}
	return n
}
