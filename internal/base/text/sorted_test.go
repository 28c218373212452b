package text_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/testkit"
)

func TestDistinctAndSortedKeysGiveEachStringOnceInOrder(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		list := rapid.SliceOf(rapid.StringMatching(`[ab]{0,2}`)).Draw(t, "list")
		before, set := slices.Clone(list), map[string]bool{}
		for _, s := range list {
			set[s] = true
		}
		want := slices.Sorted(maps.Keys(set))
		if got := text.Distinct(list); !slices.Equal(got, want) || !slices.Equal(list, before) {
			t.Fatalf("Distinct(%q) = %q, and left %q", before, got, list)
		}
		if got := text.SortedKeys(set); !slices.Equal(got, want) {
			t.Fatalf("SortedKeys = %q, want %q", got, want)
		}
	})
}
