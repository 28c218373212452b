//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// unread returns how many bytes wait in a pipe.
func unread(pipe uintptr) int {
	const fionread = 0x4004667f // package unix lacks it
	n, _ := unix.IoctlGetInt(int(pipe), fionread)
	return n
}

// lostPort reports whether a process outside g is known to listen on a TCP port.
func (g group) lostPort(port int) bool {
	out, _ := exec.Command("lsof", "-nP", "-Fg", fmt.Sprint("-iTCP:", port), "-sTCP:LISTEN").Output()
	return slices.ContainsFunc(strings.Fields(string(out)), func(field string) bool {
		return field[0] == 'g' && !g.has(field[1:])
	})
}
