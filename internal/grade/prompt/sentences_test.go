package prompt

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "example.com/assay/internal/testkit"
)

func TestSentences(t *testing.T) {
	got := Sentences("It costs $2.50. Steps:\n\n1. Open it.\n2. Pay.\n返金は30日です。送料は無料です。\n42")
	want := []string{"It costs $2.50.", "Steps:", "1. Open it.", "2. Pay.", "返金は30日です。", "送料は無料です。", "42"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSentencesHoldTheWholeText(t *testing.T) {
	unspaced := func(s string) string { return strings.Join(strings.Fields(s), "") }
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"It is. ", "\n", "\r\n", "1. ", "。", "\u2028", strings.Repeat("So it is. ", 25)}))
		s := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		list := Sentences(s)
		if all := strings.Join(list, ""); unspaced(all) != unspaced(s) || strings.Contains(all, "\n") || len(list) > maxSentences {
			t.Fatalf("got %q", list)
		}
	})
}
