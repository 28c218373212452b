// Package parallel spreads work over the cores.
package parallel

import (
	"iter"
	"runtime"
	"slices"
	"sync"
)

// Split divides the numbers below n into a run for each core, and calls work on all the runs at
// once. It makes fewer runs if they would be shorter than least. The errors keep the runs' order.
func Split(n, least int, work func(from, to int) []error) []error {
	runs := max(1, min(runtime.GOMAXPROCS(0), n/max(least, 1)))
	errs := make([][]error, runs)
	var wg sync.WaitGroup
	for i := 1; i < runs; i++ {
		wg.Go(func() { errs[i] = work(i*n/runs, (i+1)*n/runs) })
	}
	errs[0] = work(0, n/runs)
	wg.Wait()
	return slices.Concat(errs...)
}

// Map yields work's result for each item, in the items' order. It works on the next few items
// meanwhile, so that no core waits for another. When it returns, all the work has ended.
func Map[T, R any](items iter.Seq[T], work func(T) R) iter.Seq[R] {
	return func(yield func(R) bool) {
		var wg sync.WaitGroup
		defer wg.Wait()
		pending := make(chan chan R, 2*runtime.GOMAXPROCS(0))
		for item := range items {
			done := make(chan R, 1)
			wg.Go(func() { done <- work(item) })
			if pending <- done; len(pending) == cap(pending) && !yield(<-<-pending) {
				return
			}
		}
		close(pending)
		for done := range pending {
			if !yield(<-done) {
				return
			}
		}
	}
}
