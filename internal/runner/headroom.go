package runner

import "runtime"

// Headroom lets the heap grow by 16 MiB more between collections, until release is called.
// A run makes much garbage beside a small heap, which took a fifth of a replay to collect. The
// blocks are never written, so they take no memory themselves, and the user's GOGC still holds.
func Headroom() (release func()) {
	// The runtime clears the whole of a block if any of it was in use before, so small ones use that up first.
	var blocks [][]byte
	for _, mib := range []int{1, 1, 2, 12} {
		blocks = append(blocks, make([]byte, mib<<20))
	}
	return func() { runtime.KeepAlive(blocks) }
}
