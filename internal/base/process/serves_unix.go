//go:build unix

package process

import (
	"net"
	"os"
	"strconv"
	"syscall"
)

// Serves reports whether this process holds the port of address, which is on loopback.
func Serves(address string) bool {
	_, port, _ := net.SplitHostPort(address)
	if !IsLocal(address) {
		return false
	}
	files, _ := os.ReadDir("/dev/fd")
	for _, file := range files {
		fd, _ := strconv.Atoi(file.Name())
		own := 0
		switch name, _ := syscall.Getsockname(fd); name := name.(type) {
		case *syscall.SockaddrInet4:
			own = name.Port
		case *syscall.SockaddrInet6:
			own = name.Port
		}
		if strconv.Itoa(own) == port {
			return true
		}
	}
	return false
}
