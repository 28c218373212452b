//go:build !unix

package process

import "net"

// Serves reports whether this process may hold the port of address. Here it cannot
// tell, so it is true for any address on loopback.
func Serves(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
