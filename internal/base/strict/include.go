package strict

import "slices"

// IncludeKey is the key of an include, {$file: PATH}, which is replaced by that
// file's content.
const IncludeKey = "$file"

// maxIncluded limits how deeply includes nest, which also stops cycles.
const maxIncluded = 4

// An Includer reads the file at path, which the file named from refers to. If
// asText is set, it returns the content as text without parsing it. It also
// returns the file's name for use in errors.
type Includer func(from, path string, asText bool) (content Node, name string, err error)

func (n *Node) isInclude() bool {
	return n.Kind == Map && len(n.Items) == 1 && n.Items[0].Key == IncludeKey && n.Items[0].Scalar()
}

func (n *Node) hasInclude() bool {
	return n.isInclude() || slices.ContainsFunc(n.Items, func(item Node) bool { return item.hasInclude() })
}

// include reads the file that n includes and calls use with its content. During
// the call, errors name the included file.
func (d *Decoder) include(n *Node, asText bool, use func(content *Node)) {
	if d.included == maxIncluded {
		d.Errorf(n, "files include each other more than %d deep; put the value in one of them, or look for one that includes itself", maxIncluded)
		return
	}
	content, name, err := d.Include(d.file, n.Items[0].Value, asText)
	if d.check(n, err); err != nil {
		return
	}
	from := d.file
	d.file, d.included, content.Key, content.Bare = name, d.included+1, n.Key, n.Bare
	use(&content)
	d.file, d.included = from, d.included-1
}

// Expand returns n with every include in it replaced by the file's content. It is
// for values that are used as a unit and not decoded key by key.
func (d *Decoder) Expand(n *Node) *Node {
	if d.Include == nil || !n.hasInclude() {
		return n
	}
	whole := *n
	if n.isInclude() {
		d.include(n, false, func(content *Node) { whole = d.Expand(content).onLine(n.Line) })
		return &whole
	}
	whole.Items = make([]Node, len(n.Items))
	for i := range n.Items {
		whole.Items[i] = *d.Expand(&n.Items[i])
	}
	return &whole
}

// onLine returns a deep copy of n with every line number set to line, so that
// errors point at the include.
func (n *Node) onLine(line int32) Node {
	moved := *n
	moved.Line, moved.Items = line, slices.Clone(n.Items)
	for i := range moved.Items {
		moved.Items[i] = n.Items[i].onLine(line)
	}
	return moved
}
