package apps

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/drive/proxy"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// A launcher prepares the processes of a target, each behind the recording proxy.
type launcher struct {
	cmd     process.Command
	program proxy.Program

	mu    sync.Mutex
	proxy *proxy.Proxy // from a run's first process to its end
}

func newLauncher(args []string, spec *dataset.Target, secrets *mask.Secrets) (*launcher, error) {
	l := &launcher{cmd: process.Command{Args: args, Dir: spec.Dir}, program: proxy.Program{Dir: spec.Dir, Env: map[string]string{}}}
	for _, name := range text.SortedKeys(spec.Env) {
		value, _ := expandEnv(spec.Env[name], secrets) // an unset key must not stop a replay, which needs none
		l.cmd.Env, l.program.Env[name] = append(l.cmd.Env, name+"="+value), value
		if spec.Env[name] == "" {
			l.program.Blank = append(l.program.Blank, name)
		}
	}
	secrets.AddEnv(slices.Concat(l.cmd.Env, l.program.Dotenv()))
	return l, l.cmd.Check()
}

// prepare returns the command for one process, whose traffic goes to tape until child is closed.
func (l *launcher) prepare(tape *replay.Tape) (cmd process.Command, child *proxy.Child, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.proxy == nil {
		if tape.Mode().Offline() {
			l.program.Recorded = tape.RecordedHosts()
		}
		if l.proxy, err = proxy.Start(l.program); err != nil {
			return cmd, nil, fmt.Errorf("starting the recorder: %w", err)
		}
	}
	child, env := l.proxy.Admit(tape)
	cmd = l.cmd
	cmd.Env = slices.Concat(cmd.Env, env)
	return cmd, child, nil
}

func (l *launcher) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.proxy != nil {
		l.proxy.Close()
		l.proxy = nil
	}
}

var envReference = regexp.MustCompile(`\$\{(\w+)\}`)

// expandEnv fills in each ${NAME}. What comes from a variable that is named like
// a credential is kept secret.
func expandEnv(s string, secrets *mask.Secrets) (expanded string, err error) {
	expanded = envReference.ReplaceAllStringFunc(s, func(reference string) string {
		name := reference[2 : len(reference)-1]
		value, ok := os.LookupEnv(name)
		if !ok {
			err = fmt.Errorf("the variable %s is not set", name)
		} else if mask.IsSecretName(name) {
			secrets.Add(value)
		}
		return value
	})
	return expanded, err
}
