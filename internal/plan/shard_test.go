package plan

import (
	"fmt"
	"slices"
	"testing"
)

func TestHashIsStableAndEven(t *testing.T) {
	if got := hashOf("plan-refund"); got != 0x3e1a610d11e64301 {
		t.Errorf("got %#x", got)
	}
	var sizes [16]int
	for i := range 16000 {
		sizes[hashOf(fmt.Sprintf("case-%06d", i))%16]++
	}
	if slices.Min(sizes[:]) < 900 || slices.Max(sizes[:]) > 1100 {
		t.Errorf("the shards have the sizes %v", sizes)
	}
}
