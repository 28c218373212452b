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

func TestDiff(t *testing.T) {
	was, _ := jsonval.Parse([]byte(`{"gone": null, "list": [1, 2, {"a": "x"}, 4], "same": 1.0}`))
	now, _ := jsonval.Parse([]byte(`{"list": [2, {"a": "y"}, 4, 5], "new": [], "same": 1}`))
	want := "at gone\n- null\nat list[0]\n- 1\nat list[1].a\n- \"x\"\n+ \"y\"\nat list[3]\n+ 5\nat new\n+ []"
	if got := jsonval.Diff(was, now); got != want || jsonval.Diff(was, was) != "" {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
