package text_test

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
	"example.com/assay/internal/text"
)

func TestShownNumbersKeepTheirSide(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		bar := float64(rapid.IntRange(0, 100).Draw(t, "bar")) / 100
		f := bar + rapid.Float64Range(-0.01, 0.01).Draw(t, "offset")
		if shown, _ := strconv.ParseFloat(text.Against(f, bar), 64); cmp.Compare(shown, bar) != cmp.Compare(f, bar) {
			t.Fatalf("%v against %v is shown as %v", f, bar, shown)
		}
	})
	got, bar := text.Percents(0.89999, 0.9)
	if all := got + " " + bar + " " + text.Percent(0.99999) + " " + text.Percent(2.0/3); all != "89.999% 90% 99.999% 66.7%" {
		t.Errorf("got %s", all)
	}
}

func TestAnyIDIsPortable(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		name := text.Portable(rapid.OneOf(rapid.String(), rapid.StringMatching(`[./\\a ]{0,200}`)).Draw(t, "id"))
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:*?"<>| `) || len(name) > 110 || name[0] == '.' || strings.HasSuffix(name, ".") {
			t.Fatalf("got %q", name)
		}
	})
}

func TestAnyTextIsOneSafeLine(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		if line := text.Line(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))); strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("got %q", line)
		}
	})
}

func TestDistance(t *testing.T) {
	word := rapid.StringMatching(`[abé]{0,8}`)
	testkit.Check(t, func(t *rapid.T) {
		a, b, limit := word.Draw(t, "a"), word.Draw(t, "b"), rapid.IntRange(0, 9).Draw(t, "limit")
		x, y := []rune(a), []rune(b)
		row := make([]int, len(y)+1) // the textbook table, a row at a time
		for j := range row {
			row[j] = j
		}
		for i := range x {
			diagonal := row[0]
			row[0]++
			for j := range y {
				if x[i] != y[j] {
					diagonal++
				}
				diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
			}
		}
		if got, within := text.Distance(a, b, limit); within != (row[len(y)] <= limit) || within && got != row[len(y)] {
			t.Fatalf("got %d, %t; want %d", got, within, row[len(y)])
		}
	})
}
