package process

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const fionread = unix.TIOCINQ

// lostPort reports whether a process outside g is known to listen on a TCP port.
func (g group) lostPort(port int) bool {
	sockets, members := listeners(port), g.members()
	for _, pid := range members {
		dir := filepath.Join("/proc", pid, "fd")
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

// members returns the ids of g's processes, and of their descendants that have left it.
func (g group) members() (pids []string) {
	const parent, pgid = 1, 2 // among the fields that follow the name
	children := map[string][]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		pid, _, _ := strings.Cut(string(data), " ")
		switch f := strings.Fields(string(data[strings.LastIndexByte(string(data), ')')+1:])); {
		case len(f) <= pgid: // it has just gone
		case g.has(f[pgid]):
			pids = append(pids, pid)
		default:
			children[f[parent]] = append(children[f[parent]], pid)
		}
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}
