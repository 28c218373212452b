package strict

import "slices"

// IncludeKey makes a mapping stand for the content of a file: {$file: PATH}.
const IncludeKey = "$file"

// maxIncluded bounds how deep includes go, which also ends a cycle.
const maxIncluded = 4

// An Includer reads the file that from calls path, as text if nothing else will
// do. It also returns the name by which errors are to call that file.
type Includer func(from, path string, asText bool) (content Node, name string, err error)

func (n *Node) isInclude() bool {
	return n.Kind == Map && len(n.Items) == 1 && n.Items[0].Key == IncludeKey && n.Items[0].Scalar()
}

func (n *Node) hasInclude() bool {
	return n.isInclude() || slices.ContainsFunc(n.Items, func(item Node) bool { return item.hasInclude() })
}

// include calls use with the content that n stands for, while errors name its file.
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

// Expand returns n with the content of its files in place of the includes within
// it, for a value that is taken whole and not decoded key by key.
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

// onLine returns a copy of n that is all on one line, as that of its include.
func (n *Node) onLine(line int32) Node {
	moved := *n
	moved.Line, moved.Items = line, slices.Clone(n.Items)
	for i := range moved.Items {
		moved.Items[i] = n.Items[i].onLine(line)
	}
	return moved
}
