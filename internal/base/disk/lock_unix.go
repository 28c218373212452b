//go:build unix

package disk

import (
	"os"
	"syscall"
)

// Lock waits for the other holders of a folder's lock, in any process. Where the folder
// cannot be locked, it does not wait. A process that dies gives up its lock.
func Lock(dir string) (unlock func()) {
	f, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	return func() { _ = f.Close() }
}
