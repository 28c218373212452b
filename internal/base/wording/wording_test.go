package wording_test

import (
	"cmp"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/testkit"
)

func TestShownNumbersKeepTheirSide(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		bar := float64(rapid.IntRange(0, 100).Draw(t, "bar")) / 100
		f := bar + rapid.Float64Range(-0.01, 0.01).Draw(t, "offset")
		if shown, _ := strconv.ParseFloat(wording.Against(f, bar), 64); cmp.Compare(shown, bar) != cmp.Compare(f, bar) {
			t.Fatalf("%v against %v is shown as %v", f, bar, shown)
		}
	})
	got, bar := wording.Percents(0.89999, 0.9)
	if all := got + " " + bar + " " + wording.Percent(0.99999) + " " + wording.Percent(2.0/3); all != "89.999% 90% 99.999% 66.7%" {
		t.Errorf("got %s", all)
	}
}

func TestAnyTextIsOneSafeLine(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		if line := wording.Line(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))); strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("got %q", line)
		}
	})
}
