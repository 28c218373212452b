//go:build unix

package process

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
)

// A group is a process and all that it starts.
type group struct {
	// ids are the process groups to end: the watcher's, and the one that
	// a program such as timeout makes for itself.
	ids     []int
	dismiss func()
}

// startGroup starts cmd in the process group of a new watcher. The watcher comes
// first, so that there is no moment at which a kill would orphan the program.
func startGroup(cmd *exec.Cmd) (group, error) {
	w := watch(`test "$told" && kill -s KILL -- "-$told"; kill -s KILL 0`)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: w.pid}
	if err := cmd.Start(); err != nil {
		w.dismiss()
		return group{}, err
	}
	_, _ = fmt.Fprintln(w.tell, cmd.Process.Pid)
	g := group{[]int{cmd.Process.Pid}, w.dismiss}
	if w.pid != 0 {
		g.ids = append(g.ids, w.pid)
	}
	return g, nil
}

// has reports whether pgid, in decimal, is one of g's process groups.
func (g group) has(pgid string) bool {
	id, err := strconv.Atoi(pgid)
	return err == nil && slices.Contains(g.ids, id)
}

func (g group) signal(s syscall.Signal) {
	for _, id := range g.ids {
		_ = syscall.Kill(-id, s) // it may have ended, or never been made
	}
}

// interrupt asks the group to end.
func (g group) interrupt() { g.signal(syscall.SIGTERM) }

// kill ends the group. It must be called once, and last.
func (g group) kill() {
	g.signal(syscall.SIGKILL)
	g.dismiss()
}

func removeOnDeath(dir string) (dismiss func()) { return watch(`rm -rf -- "$1"`, dir).dismiss }

// A watcher is a shell that cleans up if this process dies before it calls dismiss.
type watcher struct {
	pid     int       // also its process group, or 0 if there is no shell
	tell    io.Writer // takes one line, which the script has as $told
	dismiss func()
}

// watch starts a watcher that runs script when its pipe closes. Unlike Linux's Pdeathsig,
// that reaches grandchildren, and does not fire when the runtime retires a thread.
func watch(script string, args ...string) watcher {
	cmd := exec.Command("/bin/sh", append([]string{"-c", "trap '' HUP INT TERM; read told; read _; " + script, "assay-watcher"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return watcher{tell: io.Discard, dismiss: func() {}}
	}
	return watcher{cmd.Process.Pid, pipe, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}}
}
