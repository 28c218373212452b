//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// killable gives cmd a process group of its own, and returns the function that ends it.
func killable(cmd *exec.Cmd) func() error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return func() error {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group may have ended by itself
		return nil
	}
}
