package golden

import (
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
)

// A request is a call's request, as it was stored or, once that is needed, as a tree.
// Trees share their common parts, so a growing history takes little memory.
type request struct {
	stored  jsontext.Value
	extends string

	tree *strict.Node
	size int
}

func requestOf(tree strict.Node) request { return request{tree: &tree, size: size(&tree)} }

// SetRequest gives c its request, which is compact JSON.
func (f *File) SetRequest(c *Call, data []byte) {
	tree := parseTree(data)
	if base, change := f.recent.nearest(c.By, &tree); base != nil {
		tree = apply(base.request.tree, change)
	}
	c.request = requestOf(tree)
	f.recent.add(c)
}

// Request returns c's request, which the caller must not change. Where a shared
// text is missing, its reference stands in for it.
func (f *File) Request(c *Call) *strict.Node {
	f.expand()
	return c.request.tree
}

// expand builds the trees of the requests that were read.
func (f *File) expand() {
	if f.skimmedID != "" {
		f.readRequests()
	}
	byKey := map[string]*strict.Node{}
	for _, c := range f.read {
		if c.request.tree == nil {
			tree, _ := f.folder.resolve(parseTree(c.request.stored))
			c.request = requestOf(apply(byKey[c.request.extends], tree))
		}
		byKey[c.Key] = c.request.tree
	}
	f.read = nil
}

// parseTree parses valid JSON. What nests too deeply for a tree becomes one string.
func parseTree(data []byte) strict.Node {
	tree, err := new(strict.JSONParser).Parse(strict.Pos{}, data)
	if err != nil {
		return strict.Node{Kind: strict.Text, Value: string(data)}
	}
	return tree
}

// recent holds the last few calls. There are several, as an app can hold several
// conversations at once.
type recent []*Call

func (r *recent) add(c *Call) { *r = append((*r)[max(0, len(*r)-5):], c) }

// nearest returns the call from whose request tree differs least, and the
// difference. If none has anything in common with tree, it returns nil and tree.
func (r recent) nearest(by string, tree *strict.Node) (base *Call, change strict.Node) {
	change = *tree
	least := size(tree)
	for _, c := range r {
		if c.By != by {
			continue
		}
		if d := delta(c.request.tree, tree); size(&d) < least {
			base, change, least = c, d, size(&d)
		}
	}
	return base, change
}

// size returns about how many bytes n takes as JSON, without its own key.
func size(n *strict.Node) int {
	total := len(n.Value) + 2
	for i := range n.Items {
		total += len(n.Items[i].Key) + size(&n.Items[i]) + 1
	}
	return total
}
