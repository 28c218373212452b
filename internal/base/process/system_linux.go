package process

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"
)

// unread returns how many bytes wait in a pipe. Package unix has this call, but takes a second to compile.
func unread(pipe uintptr) int {
	var n int32
	_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, pipe, syscall.TIOCINQ, uintptr(unsafe.Pointer(&n)))
	return int(n)
}

// lostPort reports whether a process outside g is known to listen on a TCP port.
func (g group) lostPort(port int) bool {
	sockets := listeners(port)
	for _, member := range readTable().members(g) {
		dir := filepath.Join("/proc", member.pid, "fd")
		files, err := os.ReadDir(dir)
		if os.IsPermission(err) {
			return false
		}
		for _, f := range files {
			target, _ := os.Readlink(filepath.Join(dir, f.Name()))
			delete(sockets, target)
		}
	}
	return len(sockets) > 0
}

// listeners returns the sockets that listen on port, as a link in /proc/PID/fd names them.
func listeners(port int) map[string]bool {
	const address, state, inode, listening = 1, 3, 9, "0A"
	sockets, suffix := map[string]bool{}, fmt.Sprintf(":%04X", port)
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		data, _ := os.ReadFile(table)
		for line := range strings.Lines(string(data)) {
			if f := strings.Fields(line); len(f) > inode && f[state] == listening && strings.HasSuffix(f[address], suffix) {
				sockets["socket:["+f[inode]+"]"] = true
			}
		}
	}
	return sockets
}
