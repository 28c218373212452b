package dataset

import (
	"reflect"
	"slices"

	"example.com/assay/internal/doc"
)

// checkDefinitions reports what a header's own keys, which are there for their
// anchors, hold beside them: cases and settings that nothing can use.
func checkDefinitions(d *doc.Decoder, n *doc.Node) {
	for _, own := range n.Items {
		if !own.Defines || own.Anchored || doc.FieldsOf(reflect.TypeFor[header]()).Find(own.Key) != nil {
			continue
		}
		for _, item := range own.Items {
			c, isColumn := findColumn(item.Key)
			isRemark := item.Scalar() && (!isColumn || c.key == "description")
			if !isRemark && !hasAnchor(item) {
				d.Errorf(&item, "this has no effect, as %q is read only for its anchors; move it under \"cases\" or into a case, or give it an anchor", own.Key)
			}
		}
	}
}

func hasAnchor(n doc.Node) bool { return n.Anchored || slices.ContainsFunc(n.Items, hasAnchor) }
