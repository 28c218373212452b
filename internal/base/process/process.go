// Package process runs a user's program: JSON in, text out, and no shell.
package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/endpoint"
)

// A Command is a program and its arguments.
type Command struct {
	Args []string
	// Dir is the working directory. A relative path to the program starts from it.
	Dir string
	// Env is added to this process's environment.
	Env []string
}

// Check returns an error if the program cannot be found.
func (c Command) Check() error {
	if len(c.Args) == 0 {
		return errors.New("the command is empty; write it as a list, such as [python3, check.py]")
	}
	program := c.Args[0]
	if !filepath.IsAbs(program) && filepath.Base(program) != program {
		program = filepath.Join(c.Dir, program)
	}
	if _, err := exec.LookPath(program); err != nil && !errors.Is(err, exec.ErrDot) {
		if strings.Contains(c.Args[0], " ") {
			return fmt.Errorf("there is no program %q; no shell splits a command, so write it as a list of words", c.Args[0])
		}
		return fmt.Errorf("cannot run %q: %w", c.Args[0], errors.Unwrap(err))
	}
	return nil
}

// Run writes input as JSON to the program's standard input, and returns its standard
// output. When the program exits or ctx ends, the processes that it started are killed.
func (c Command) Run(ctx context.Context, input any) ([]byte, error) {
	if ran, ok := ctx.Value(watchKey{}).(*atomic.Bool); ok {
		ran.Store(true)
	}
	line, err := Line(input)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout := capped{full: stop}
	p, err := c.Start(bytes.NewReader(line), &stdout)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, p.Kill)()
	switch err := p.Wait(); {
	case stdout.size > endpoint.MaxReply:
		return nil, fmt.Errorf("%s: %w", c.Args[0], endpoint.ErrLongReply)
	case err != nil:
		return nil, err
	}
	return bytes.Join(stdout.parts, nil), nil
}

// Line returns v as a program reads it: JSON on one line.
func Line(v any) ([]byte, error) {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return append(data, '\n'), err
}

// capped buffers what is written to it, and calls full if that exceeds [endpoint.MaxReply].
type capped struct {
	parts [][]byte
	size  int
	full  func()
}

func (w *capped) Write(p []byte) (int, error) {
	if w.size += len(p); w.size > endpoint.MaxReply {
		w.full()
		return 0, endpoint.ErrLongReply
	}
	w.parts = append(w.parts, bytes.Clone(p))
	return len(p), nil
}

type watchKey struct{}

// Watch returns a context in which [Command.Run] sets ran.
func Watch(ctx context.Context, ran *atomic.Bool) context.Context {
	return context.WithValue(ctx, watchKey{}, ran)
}
