package text

import "slices"

// The compiler repeats a generic sort in every package that uses one, so these do it once for strings.

// Sort sorts list in place.
//
//go:noinline
func Sort(list []string) { slices.Sort(list) }

// Distinct returns the strings in list in order, each once.
//
//go:noinline
func Distinct(list []string) []string {
	list = append([]string(nil), list...)
	slices.Sort(list)
	return slices.Compact(list)
}

// SortedKeys returns m's keys in order.
func SortedKeys[V any](m map[string]V) (keys []string) {
	for key := range m {
		keys = append(keys, key)
	}
	Sort(keys)
	return keys
}
