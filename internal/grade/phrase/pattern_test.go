package phrase

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func TestOwnMatcherAgreesWithRegexpOnASCII(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields(`a b 1 \b \B ^ $ (?m:^) . .* a+ b*? (a|ab) (a|)* \w{2} \s [^a] (?i:A) |`))
	testkit.Check(t, func(t *rapid.T) {
		pattern := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "pattern"), "")
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		prog, _ := syntax.Compile(tree.Simplify())
		for _, s := range rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("aab1_ \n."))), 10, 10).Draw(t, "texts") {
			if got, want := run(prog, s), regexp.MustCompile(pattern).FindStringIndex(s); !slices.Equal(got, want) {
				t.Fatalf("/%s/ matches %q at %v, want %v", pattern, s, got, want)
			}
		}
	})
}

// Whatever stands in a text to the letter is found there.
func FuzzPhrase(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, input string) {
		for word := range strings.FieldsSeq(input) {
			if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" && !New(word, true).In(Read(input, true), Anywhere) {
				t.Errorf("%q is not found in %q", word, input)
			}
			New(word, false).In(Read(input, false), OutsideNumbers)
		}
		AfterReasoning(input)
		ForNumbers(input)
	}, "It is **90** days, or 1–2 weeks for `İndirim` at $5.00.", `{"a": "caf\u00e9 and \"tea\" for 2,5 &amp; more"}`, "<think>hm</think> see [this link](u) and <b>that</b>")
}
