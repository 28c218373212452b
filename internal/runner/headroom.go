package runner

import "runtime"

// Headroom lets the heap grow by 32 MiB more between collections, until release is called.
// A run makes much garbage beside a small heap, which took a fifth of a replay to collect. The
// block is never written, so it takes no memory itself, and the user's GOGC still holds.
func Headroom() (release func()) {
	block := make([]byte, 32<<20)
	return func() { runtime.KeepAlive(block) }
}
