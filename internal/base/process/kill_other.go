//go:build !unix

package process

import (
	"os/exec"
	"strconv"
)

// killable returns the function that ends cmd and the processes below it.
func killable(cmd *exec.Cmd) func() error {
	return func() error {
		if cmd.ProcessState != nil {
			return nil // the pid may have been reused
		}
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}
