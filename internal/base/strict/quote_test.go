package strict

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func TestAppendQuoteAgreesWithTheLibrary(t *testing.T) {
	agree := func(t interface{ Fatalf(string, ...any) }, s string) {
		want, _ := jsontext.AppendQuote([]byte("x"), s)
		if got := AppendQuote([]byte("x"), s); string(got) != string(want) {
			t.Fatalf("%q gives %s, want %s", s, got, want)
		}
	}
	for c := range rune(0x180) { // each character, at each place in a word of eight bytes
		for at := range 17 {
			agree(t, strings.Repeat("a", at)+string(c)+strings.Repeat("é", 8))
		}
	}
	testkit.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(rapid.String(), rapid.StringMatching(`[ -~]{0,30}`), rapid.SampledFrom([]string{"\n", "\u2028", "\ufffd", "\xff"}))
		agree(t, strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pieces"), ""))
	})
}
