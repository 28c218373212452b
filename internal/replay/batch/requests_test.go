package batch

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func TestSplitKeepsEveryRequestWithinTheLimits(t *testing.T) {
	const most, room = 3, 10
	testkit.Check(t, func(t *rapid.T) {
		var all []request
		for i, size := range rapid.SliceOf(rapid.IntRange(1, room)).Draw(t, "sizes") {
			all = append(all, request{customID: fmt.Sprint(i), model: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "model"), size: size})
		}
		fits := func(part []request) bool {
			size := 0
			for _, r := range part {
				if size += r.size; r.model != part[0].model {
					return false
				}
			}
			return size <= room && len(part) <= most
		}
		parts := split(slices.Clone(all), most, room)
		for i, part := range parts {
			if !fits(part) || i > 0 && fits(append(slices.Clone(parts[i-1]), part[0])) {
				t.Fatalf("part %d of %v is too large, or is needless", i, parts)
			}
		}
		joined := slices.Concat(parts...)
		if len(parts) == 0 || len(joined) != len(all) || slices.ContainsFunc(all, func(r request) bool { return !slices.Contains(joined, r) }) {
			t.Fatalf("got %v", parts)
		}
	})
}
