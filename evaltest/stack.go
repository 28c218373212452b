package evaltest

// growStack grows a new subtest's stack while it has few frames to move. Left alone it
// would grow several times, and deep in the JSON encoder, which is 3% of a replay.
//
//go:noinline
func growStack() {
	var frame [10 << 10]byte
	keep(frame[:])
}

//go:noinline
func keep([]byte) {}
