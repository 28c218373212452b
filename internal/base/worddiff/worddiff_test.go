package worddiff

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func marked(spans []Span) string {
	var b strings.Builder
	for _, s := range spans {
		if b.WriteString(s.Same); s.Same == "" {
			fmt.Fprintf(&b, "[%s|%s]", s.Old, s.New)
		}
	}
	return b.String()
}

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{"Ten days.", "Ten days.", "Ten days."},
		{"", "Yes", "[|Yes]"},
		{"It costs 1,250.50 a year.", "It costs 1,250.75 a year.", "It costs [1,250.50|1,250.75] a year."},
		{"We refund in ten working days.", "We refund in two calendar days.", "We refund in [ten working|two calendar] days."},
		{"退款需要十天。", "退款需要五天。", "退款需要[十|五]天。"},
		{"Done 👍🏽", "Done 👍🏿", "Done [👍🏽|👍🏿]"},
	} {
		if got := marked(Diff(c[0], c[1])); got != c[2] {
			t.Errorf("Diff(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestScatteredChangesInALongText(t *testing.T) {
	var before, after strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&before, "w%d ", i)
		if i%100 == 50 {
			after.WriteString("new")
		}
		fmt.Fprintf(&after, "w%d ", i)
	}
	if got := len(Diff(before.String(), after.String())); got != 2*500+1 {
		t.Errorf("got %d spans, want one for each of 500 changes and those around them", got)
	}
}

func TestSpansSpellBothTexts(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "b", "cat", " ", " ", "\n", "。", "十", "3.5", "\xff", "e\u0301"})
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(word, rapid.SampledFrom([]int{0, 600}).Draw(t, "least"), 700).Draw(t, "words"), "")
	})
	testkit.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		var gotBefore, gotAfter string
		spans := Diff(before, after)
		for i, s := range spans {
			if (s.Same == "") == (s.Old+s.New == "") || i > 0 && (s.Same == "") == (spans[i-1].Same == "") {
				t.Fatalf("span %d of %q is empty, mixed or like the last", i, spans)
			}
			gotBefore, gotAfter = gotBefore+s.Same+s.Old, gotAfter+s.Same+s.New
		}
		if gotBefore != before || gotAfter != after {
			t.Fatalf("the spans spell %q and %q", gotBefore, gotAfter)
		}
	})
}
