package golden

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// sharedKey marks a reference to a shared text: {"$shared": NAME} stands for the list
// in shared/NAME.json. In a list it gives all the items, and elsewhere the only one.
const sharedKey = "$shared"

const (
	sharedDir    = "shared"
	sharedSuffix = ".json"
)

var (
	sharedName      = regexp.MustCompile(`^[0-9a-f]{16}$`)
	sharedReference = regexp.MustCompile(`"\$shared":\s*"([0-9a-f]{16})"`)
)

// nameOf returns the name of a shared text. It depends only on the content, so
// branches and shards that store the same text write the same file.
func nameOf(list *strict.Node) string { return text.Digest(list.JSON(), 8) }

func (d *Folder) sharedPath(name string) string {
	return filepath.Join(d.dir, sharedDir, name+sharedSuffix)
}

// sharedText returns the items of a shared text, or nil if it is missing or has been changed.
func (d *Folder) sharedText(name string) []strict.Node {
	d.sharedMu.Lock()
	defer d.sharedMu.Unlock()
	if items, ok := d.shared[name]; ok {
		return items
	}
	var list strict.Node
	if !sharedName.MatchString(name) || withText(d.sharedPath(name), func(data []byte) { list = parseTree(data) }) != nil || nameOf(&list) != name {
		return nil
	}
	d.shared[name] = list.Items
	return list.Items
}

func (d *Folder) removeShared(name string) error {
	d.sharedMu.Lock()
	defer d.sharedMu.Unlock()
	delete(d.shared, name)
	return disk.Remove(d.sharedPath(name))
}

// resolve replaces the references in n with the shared texts. It leaves those that
// it cannot, and returns an error for the first.
func (d *Folder) resolve(n strict.Node) (_ strict.Node, err error) {
	var items []strict.Node
	for _, item := range n.Items {
		ref := member(&item, sharedKey)
		if ref == nil {
			resolved, itemErr := d.resolve(item)
			items, err = append(items, resolved), cmp.Or(err, itemErr)
			continue
		}
		switch text := d.sharedText(ref.Value); {
		case len(text) == 0:
			items = append(items, item)
			err = cmp.Or(err, fmt.Errorf("%s/%s/%s%s is missing or has been changed", d.label, sharedDir, ref.Value, sharedSuffix))
		case n.Kind == strict.List:
			items = append(items, text...)
		default:
			items = append(items, text[0])
			items[len(items)-1].Key = item.Key
		}
	}
	n.Items = items
	return n, err
}
