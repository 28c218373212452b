package doc

import (
	"reflect"
)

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

func (d *Decoder) include(n *Node, v reflect.Value, jsonText bool) {
	if d.included == maxIncluded {
		d.Errorf(n, "files include each other more than %d deep", maxIncluded)
		return
	}
	content, name, err := d.Include(d.file, n.Items[0].Value, Deref(v.Type()).Kind() == reflect.String)
	if d.check(n, err); err != nil {
		return
	}
	from := d.file
	d.file, d.included, content.Key = name, d.included+1, n.Key
	d.value(&content, v, jsonText)
	d.file, d.included = from, d.included-1
}
