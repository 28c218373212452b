package mask_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

func drawPattern(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"a", "ab", "k", "@", "é", `\x{FFFD}`, `\d`, "[ab]", "[aA]", "[^a]", `\pL`, "[b-é]", ".", "(?s:.)", "$", "(?m:^)", "(?m:$)", `\B`, `\s`, `\b`, "^", "", `\n`, "X"}).Draw(t, "atom")
	}
	shape := rapid.SampledFrom([]string{
		"P", "PQ", "PQ", "(P)Q", "(?:P|Q)", "(?:P)*Q", "(?:P)+", "P(?:Q)?", "(?:P){0,2}Q", "(?:P){2}", "(?:P){0}Q", "(?i:P)Q", "(?:P)+?Q",
	}).Draw(t, "shape")
	return strings.NewReplacer("P", drawPattern(t, depth-1), "Q", drawPattern(t, depth-1)).Replace(shape)
}

// A match that is skipped is a leak, so package regexp is the oracle.
func TestReplacerReplacesWhatRegexpDoes(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "A", "B", "k", "\u212a", "@", "é", "É", "\xff", "\ufffd", "7", " ", "\n"})
	testkit.Check(t, func(t *rapid.T) {
		var patterns []*regexp.Regexp
		for range rapid.IntRange(1, 2).Draw(t, "patterns") {
			patterns = append(patterns, regexp.MustCompile(drawPattern(t, rapid.IntRange(0, 3).Draw(t, "depth"))))
		}
		replace := mask.Replacer(patterns, "X")
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 0, 8), 20, 20).Draw(t, "texts") {
			short := strings.Join(pieces, "")
			long := short + strings.Repeat("-", 100) // enough to be remembered
			for _, s := range []string{short, long, long} {
				want := s
				for _, re := range patterns {
					want = re.ReplaceAllLiteralString(want, "X")
				}
				if got := replace(s); got != want {
					t.Fatalf("%v on %q gives %q, want %q", patterns, s, got, want)
				}
			}
		}
	})
}

func FuzzReplacer(f *testing.F) {
	for _, pattern := range []string{`[\w.+-]+@[\w-]+\.[\w.]+`, `\(?\d{3}\)?[ .-]\d{3}`, `(?i)\bk+é|x\z`, `(?m)^a.$`, `(?U)\pL{2,}\B`} {
		f.Add(pattern, "a.b@c.de (123) 456 Ké\nab\n\xff x")
	}
	f.Fuzz(func(t *testing.T, pattern, s string) {
		re, err := regexp.Compile(pattern)
		if err != nil {
			t.Skip(err)
		}
		if got, want := mask.Replacer([]*regexp.Regexp{re}, "X")(s), re.ReplaceAllLiteralString(s, "X"); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
