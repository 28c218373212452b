package jsonval_test

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/testkit"
)

func TestNumbersAreEqualWhenTheirValuesAre(t *testing.T) {
	decimal := rapid.StringMatching(`-?(0|1[05]{0,2})(\.[015]{1,3})?([eE][-+]?[0-4]?[0-3])?`)
	testkit.Check(t, func(t *rapid.T) {
		a, b := decimal.Draw(t, "a"), decimal.Draw(t, "b")
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		n := jsonval.NewNumber(a)
		if n.Rat().Cmp(x) != 0 || (n == jsonval.NewNumber(b)) != (x.Cmp(y) == 0) || n != jsonval.NewNumber(x.FloatString(60)) {
			t.Fatalf("%s is spelt %s", a, n)
		}
	})
}
