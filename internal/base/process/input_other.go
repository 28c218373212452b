//go:build !unix

package process

import "time"

// progress follows the last line that was sent to an [Input].
type progress struct{ taken chan struct{} }

// Send writes line, without waiting for the program to read it.
func (in *Input) Send(line []byte) {
	taken := make(chan struct{})
	in.taken = taken
	go func() {
		// On Windows, flushing a pipe waits until it has been read.
		if _, err := in.w.Write(line); err == nil && in.w.Sync() == nil {
			close(taken)
		}
	}()
}

// Taken reports whether the program has read the last line that was sent.
func (in *Input) Taken() bool {
	select {
	case <-in.taken:
		return true
	case <-time.After(50 * time.Millisecond): // the flush may not have returned yet
		return false
	}
}
