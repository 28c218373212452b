package jsonval

import (
	"maps"
	"slices"
)

// Replace puts with at p in v, if there is a value there, and returns the result.
// It modifies v.
func (p Path) Replace(v, with any) any {
	if len(p) == 0 {
		return with
	}
	switch container := v.(type) {
	case map[string]any:
		if item, ok := container[p[0]]; ok {
			container[p[0]] = p[1:].Replace(item, with)
		}
	case []any:
		if i, ok := index(p[0], container); ok {
			container[i] = p[1:].Replace(container[i], with)
		}
	}
	return v
}

// A gap holds the place of a list's item, so that later items keep their indexes.
type gap string

const leftOut gap = "(left out)"

// Without returns v with nothing at the given paths. It modifies v.
func Without(v any, paths []Path) any {
	for _, p := range paths {
		v = p.Replace(v, leftOut)
	}
	return closeGaps(v)
}

func closeGaps(v any) any {
	switch container := v.(type) {
	case map[string]any:
		maps.DeleteFunc(container, func(_ string, item any) bool { return item == leftOut })
		for key, item := range container {
			container[key] = closeGaps(item)
		}
	case []any:
		end := 0
		for i, item := range container {
			if container[i] = closeGaps(item); item != leftOut {
				end = i + 1
			}
		}
		return slices.Clip(container[:end])
	}
	return v
}
