package process

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"example.com/assay/internal/base/text"
)

// A Process is a program that has been started. When it exits, so does all that it started.
type Process struct {
	name  string
	group group
	kill  func()
	log   tail
	done  chan struct{}
	err   error // set before done is closed
}

// Start starts the program. If stdout is nil, what it prints there joins its log.
func (c Command) Start(stdin io.Reader, stdout io.Writer) (*Process, error) {
	if len(c.Args) == 0 {
		return nil, c.Check()
	}
	p := &Process{name: c.Args[0], done: make(chan struct{})}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, cmp.Or(stdout, io.Writer(&p.log)), &p.log
	cmd.WaitDelay = time.Second // a child that it left behind can hold its pipes open
	var err error
	if p.group, err = startGroup(cmd); err != nil {
		return nil, p.Explain(err)
	}
	p.kill = sync.OnceFunc(func() {
		p.group.kill()
		_ = cmd.Process.Kill() // in case it has left its group
	})
	go func() {
		defer close(p.done)
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
		p.kill()
	}()
	return p, nil
}

// Done is closed when the program has exited, and all that it printed has been written.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the program to exit. If it failed, the error has the end of its log.
func (p *Process) Wait() error {
	if <-p.done; p.err != nil {
		return p.Explain(p.err)
	}
	return nil
}

// Exits reports whether the program exits within d.
func (p *Process) Exits(d time.Duration) bool {
	if d > 0 {
		select {
		case <-p.done:
		case <-time.After(d):
		}
	}
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Kill ends the program at once, and waits for that.
func (p *Process) Kill() {
	p.kill()
	<-p.done
}

// Stop asks the program to end, and kills it if it has not after grace.
func (p *Process) Stop(grace time.Duration) {
	if !p.Exits(0) {
		p.group.interrupt()
		p.Exits(grace)
	}
	p.Kill()
}

// Explain returns err with the program's name and the end of its log.
func (p *Process) Explain(err error) error {
	return fmt.Errorf("%s: %w%s", p.name, err, strings.TrimRight("\n"+p.log.String(), "\r\n"))
}

// A tail keeps the end of a log, where the error usually is. Node prints an error
// before its stack, so all frames but the first are left out.
type tail struct {
	mu   sync.Mutex
	text []byte
}

var nodeFrames = text.LazyRegexp(`(?m)^(    at .*\n)(?:    at .*\n)+`)

func (w *tail) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = keepEnd(append(w.text, p...), 16<<10)
	return len(p), nil
}

func (w *tail) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(keepEnd(nodeFrames().ReplaceAll(w.text, []byte("$1")), 1000))
}

func keepEnd(log []byte, n int) []byte {
	if len(log) <= n {
		return log
	}
	return append([]byte("…"), log[len(log)-n:]...)
}
