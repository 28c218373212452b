//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// A group is a process and all that it starts.
type group struct {
	id      int
	dismiss func()
}

// startGroup starts cmd in a process group of its own.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	// As a member, the watcher also keeps the group's id from being reused.
	return group{cmd.Process.Pid, watch(cmd.Process.Pid, "kill -s KILL 0")}, nil
}

// interrupt asks the group to end.
func (g group) interrupt() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }

// kill ends the group. It must be called once, and last.
func (g group) kill() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL) // it may have ended by itself
	g.dismiss()
}

func removeOnDeath(dir string) (dismiss func()) { return watch(0, `rm -rf -- "$1"`, dir) }

// watch has a shell run script if this process dies before it calls dismiss. The
// shell joins the process group pgid, or for 0 a new one, and waits for a pipe to
// close. Unlike Linux's Pdeathsig, that reaches grandchildren, and does not fire
// when the runtime retires a thread. With no shell, there is no watcher.
func watch(pgid int, script string, args ...string) (dismiss func()) {
	cmd := exec.Command("/bin/sh", append([]string{"-c", "trap '' HUP INT TERM; read _; " + script, "assay-watcher"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: pgid}
	if _, err := cmd.StdinPipe(); err != nil || cmd.Start() != nil {
		return func() {}
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}
