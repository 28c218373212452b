package process

import (
	"io"
	"net"
	"os"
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

// Listens reports whether a local port accepts connections, and is not known to be another program's.
func (p *Process) Listens(host string, port int) bool {
	conn, err := dial(host, port)
	return err == nil && conn.Close() == nil && !p.group.lostPort(port) && !p.Exits(0)
}

// Alive reports whether the server on a local port has not died. Connecting does not
// tell, as the system still accepts for a process that is exiting. But if nothing is
// said, a live server hangs up in turn, where a dead one's connection is reset.
func Alive(host string, port int) bool {
	conn, err := dial(host, port)
	if err != nil {
		return false
	}
	defer conn.Close()
	if conn.(*net.TCPConn).CloseWrite() != nil || conn.SetDeadline(time.Now().Add(time.Second)) != nil {
		return false
	}
	_, err = io.Copy(io.Discard, conn)
	return err == nil || os.IsTimeout(err)
}

func dial(host string, port int) (net.Conn, error) {
	return net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(port)), time.Second)
}

// IsLocal reports whether an address, with its port, is on loopback.
func IsLocal(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// Serves reports whether the program, or one that it started, listens at an address.
func (p *Process) Serves(address string) bool {
	host, port, _ := net.SplitHostPort(address)
	number, _ := strconv.Atoi(port)
	return IsLocal(address) && p.Listens(host, number)
}
