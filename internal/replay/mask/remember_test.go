package mask

import (
	"strings"
	"testing"
)

func TestRememberForgetsWhenItIsFull(t *testing.T) {
	calls := 0
	f := remember(func(s string) string { calls++; return s[:1] })
	for i, step := range []struct {
		letter string
		calls  int
	}{{"a", 1}, {"b", 2}, {"a", 2}, {"c", 3}, {"c", 3}, {"a", 4}} {
		if got := f(strings.Repeat(step.letter, rememberedBytes/2)); got != step.letter || calls != step.calls {
			t.Fatalf("step %d gives %q after %d calls, want %v", i, got, calls, step)
		}
	}
}
