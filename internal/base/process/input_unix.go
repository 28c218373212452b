//go:build unix

package process

import (
	"sync"
	"syscall"
)

// progress counts the bytes that have gone through an [Input].
type progress struct {
	mu                     sync.Mutex
	start, queued, written int // start is where the last line begins
}

// Send writes line, without waiting for the program to read it.
func (in *Input) Send(line []byte) {
	in.mu.Lock()
	in.start, in.queued = in.queued, in.queued+len(line)
	in.mu.Unlock()
	raw, _ := in.w.SyscallConn() // fails only for a nil file
	go func() {
		// Each write is counted under the lock, so that Taken never sees one without the other.
		_ = raw.Write(func(fd uintptr) (done bool) {
			in.mu.Lock()
			defer in.mu.Unlock()
			for len(line) > 0 {
				n, err := syscall.Write(int(fd), line)
				if err != nil {
					return err != syscall.EAGAIN
				}
				line, in.written = line[n:], in.written+n
			}
			return true
		})
	}()
}

// Taken reports whether the program has begun to read the last line that was sent.
func (in *Input) Taken() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	raw, _ := in.File.SyscallConn()
	waiting := 0
	_ = raw.Control(func(fd uintptr) { waiting = unread(fd) })
	return in.written-waiting > in.start
}
