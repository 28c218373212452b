package parallel_test

import (
	"errors"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/parallel"
	"example.com/assay/internal/testkit"
)

func TestSplitCoversEachNumberOnceAndInOrder(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		n, least := rapid.IntRange(0, 200).Draw(t, "n"), rapid.IntRange(0, 100).Draw(t, "least")
		errs := parallel.Split(n, least, func(from, to int) (errs []error) {
			for i := from; i < to; i++ {
				errs = append(errs, errors.New(strconv.Itoa(i)))
			}
			return errs
		})
		if len(errs) != n {
			t.Fatalf("%d numbers were visited", len(errs))
		}
		for i, err := range errs {
			if err.Error() != strconv.Itoa(i) {
				t.Fatalf("%v is in place %d", err, i)
			}
		}
	})
}
