package dataset

import (
	"reflect"
	"slices"

	"example.com/assay/internal/base/strict"
)

// checkDefinitions checks the header keys that exist only to hold YAML anchors,
// such as "defaults". It reports cases and settings under them that have no
// anchor, and so would have no effect.
func checkDefinitions(d *strict.Decoder, n *strict.Node) {
	for _, own := range n.Items {
		if !own.Defines || own.Anchored || strict.FieldsOf(reflect.TypeFor[header]()).Find(own.Key) != nil {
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

func hasAnchor(n strict.Node) bool { return n.Anchored || slices.ContainsFunc(n.Items, hasAnchor) }
