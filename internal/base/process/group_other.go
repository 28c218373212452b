//go:build !unix

package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// A group is a process and all that it starts.
type group struct{ root *os.Process }

func startGroup(cmd *exec.Cmd) (group, error) {
	err := cmd.Start()
	return group{cmd.Process}, err
}

// interrupt ends the group, as there is no signal to ask with.
func (g group) interrupt() { g.kill() }

func (g group) kill() {
	// Once the root has been waited for, its id may be another's.
	if err := g.root.Signal(syscall.Signal(0)); err == os.ErrProcessDone || err == syscall.EINVAL { //nolint:errorlint // these are not wrapped
		return
	}
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(g.root.Pid)).Run() != nil {
		_ = g.root.Kill()
	}
}

func removeOnDeath(string) (dismiss func()) { return func() {} }

// lostPort cannot tell who listens on a port.
func (group) lostPort(int) bool { return false }
