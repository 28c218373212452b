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
			return nil // its id may be another's by now
		}
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}
