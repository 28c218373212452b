// Package parallel spreads work over the cores.
package parallel

import (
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
