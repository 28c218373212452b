package parallel_test

import (
	"errors"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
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

func TestMapKeepsTheOrderAndLeavesNothingRunning(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.Int()).Draw(t, "items")
		want := items[:rapid.IntRange(min(1, len(items)), len(items)).Draw(t, "taken")]
		var running atomic.Int64
		var got []int
		for item := range parallel.Map(slices.Values(items), func(item int) int {
			defer running.Add(-1)
			running.Add(1)
			runtime.Gosched()
			return item
		}) {
			if got = append(got, item); len(got) == len(want) {
				break
			}
		}
		if !slices.Equal(got, want) || running.Load() != 0 {
			t.Fatalf("got %v with %d still running, want %v", got, running.Load(), want)
		}
	})
}
