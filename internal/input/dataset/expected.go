package dataset

import (
	"strings"

	"example.com/assay/internal/base/strict"
)

// listAlternatives sets ExpectedAny wherever "expected" was written as a list of plain
// values. Expected stays, as the JSON that other checks compare with.
func (c *Case) listAlternatives(d *strict.Decoder, n *strict.Node) {
	if c.ExpectedAny == nil && strings.HasPrefix(c.Expected, "[") {
		c.ExpectedAny = plainValues(n.At("expected"))
	}
	for i := range c.Turns {
		if turn := &c.Turns[i]; turn.ExpectedAny == nil && strings.HasPrefix(turn.Expected, "[") {
			if turns := d.Expand(n.At("turns")).AsList(); i < len(turns) {
				turn.ExpectedAny = plainValues(turns[i].At("expected"))
			}
		}
	}
}

func plainValues(list *strict.Node) (values []string) {
	for _, item := range list.Items {
		if !item.Scalar() {
			return nil
		}
		values = append(values, item.Value)
	}
	return values
}
