package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
)

// A floor is one entry of [Floors].
type floor struct {
	kind, name string
	bar        float64
	names      func(Result) []string // returns a case's segment, category or tags, according to kind
}

func (f Floors) list() []floor {
	return slices.Concat(
		floorsOf("segment", f.Segments, func(c Result) []string { return []string{c.Segment} }),
		floorsOf("category", f.Categories, func(c Result) []string { return []string{string(c.Category)} }),
		floorsOf("tag", f.Tags, func(c Result) []string { return c.Tags }))
}

func floorsOf[K ~string](kind string, bars map[K]float64, names func(Result) []string) (list []floor) {
	for _, name := range slices.Sorted(maps.Keys(bars)) {
		list = append(list, floor{kind, string(name), bars[name], names})
	}
	return list
}

func (f floor) covers(c Result) bool {
	return slices.ContainsFunc(f.names(c), func(n string) bool { return strings.EqualFold(n, f.name) })
}

func (f floor) gate(r Results) Gate {
	name := "floor." + f.kind + "." + f.name
	passed, total := r.count(f.covers)
	if total == 0 && slices.ContainsFunc(r.Cases, func(c Result) bool { return c.KnownFailure && f.covers(c) }) {
		return r.undefined(name, fmt.Sprintf("every case with the %s %s is a known failure; add one that passes, or remove its floor", f.kind, wording.Quote(f.name)))
	} else if total == 0 {
		return r.undefined(name, fmt.Sprintf("no case has the %s %s; correct its floor, or remove it", f.kind, wording.Quote(f.name)))
	}
	g := rate(name, passed, total, "passed", f.bar)
	g.Reason = fmt.Sprintf("in the %s %s, %s", f.kind, wording.Line(f.name), g.Reason)
	return g
}
