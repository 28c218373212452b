//go:build !unix

package process

// Serves reports whether this process may hold the port of address. Here it cannot
// tell, so it is true for any address on loopback.
func Serves(address string) bool { return IsLocal(address) }
