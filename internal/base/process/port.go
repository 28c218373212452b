package process

import (
	"net"
	"strconv"
	"time"
)

// FreePort returns a TCP port that nothing listens on, until some process takes it.
func FreePort() (int, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return l.Addr().(*net.TCPAddr).Port, l.Close()
}

// Accepts reports whether a local port accepts connections.
func Accepts(host string, port int) bool {
	conn, err := net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(port)), time.Second)
	return err == nil && conn.Close() == nil
}

// Listens is like [Accepts], but false if the port is known to be another program's.
func (p *Process) Listens(host string, port int) bool {
	return Accepts(host, port) && !p.group.lostPort(port) && !p.Exits(0)
}
