package naming_test

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/testkit"
)

func TestAnyIDIsPortable(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		name := naming.Portable(rapid.OneOf(rapid.String(), rapid.StringMatching(`[./\\a ]{0,200}`)).Draw(t, "id"))
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:*?"<>| `) || len(name) > 110 || name[0] == '.' || strings.HasSuffix(name, ".") {
			t.Fatalf("got %q", name)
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
		if got, within := naming.Distance(a, b, limit); within != (row[len(y)] <= limit) || within && got != row[len(y)] {
			t.Fatalf("got %d, %t; want %d", got, within, row[len(y)])
		}
	})
}
