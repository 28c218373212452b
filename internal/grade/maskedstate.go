package grade

import (
	"reflect"
	"slices"

	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/grade/evalkit"
)

// masksExplain reports whether a replayed state differs from what a check wants only
// by having masks in place of it.
//
// Most of a state comes from the app's own backend, unmasked. If a bug swaps one
// address there for another, the masked output is the same as when it was recorded,
// and the verdict stored then must not hide that.
func (g maskedGrader) masksExplain(c *evalkit.Comparison) bool {
	got, masked := c.State, false
	for _, key := range c.Path {
		item, ok := jsonval.Path{key}.Get(got)
		if !ok {
			if item, masked = (jsonval.Path{g.tape.Masks.Text(key)}).Get(got); !masked {
				return false
			}
		}
		got = item
	}
	return c.Any && masked || (masked || !reflect.DeepEqual(c.Want, got)) && g.couldBe(c.Want, got)
}

// couldBe reports whether got is want, with any of its keys and values masked.
func (g maskedGrader) couldBe(want, got any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, item := range want {
			if _, plain := object[key]; !plain {
				key = g.tape.Masks.Text(key)
			}
			other, found := object[key]
			ok = ok && found && g.couldBe(item, other)
		}
		return ok && len(object) == len(want)
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(want, list, g.couldBe)
	case string:
		return got == want || got == g.tape.Masks.Text(want)
	case jsonval.Number:
		masked := g.tape.Masks.Text(string(want))
		return got == want || got == masked && masked != string(want)
	}
	return got == want
}
