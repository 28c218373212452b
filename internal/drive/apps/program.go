package apps

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// A program is a command target.
type program struct {
	cmd    process.Command
	format string
	*proxy
}

func newProgram(spec *dataset.Target, secrets *mask.Secrets) (App, error) {
	p := &program{cmd: process.Command{Args: spec.Command, Dir: spec.Dir}, format: spec.Format}
	env := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		// An unset key must not stop a replay, which needs none.
		env[name], _ = expandEnv(spec.Env[name], secrets)
		p.cmd.Env = append(p.cmd.Env, name+"="+env[name])
	}
	var err error
	if p.proxy, err = newProxy(env); err != nil {
		return nil, err
	}
	return p, p.cmd.Check()
}

func (*program) Check(eval.Case) error { return nil }

func (p *program) Run(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	env, done, err := p.admit(ctx, tape)
	if err != nil {
		return eval.Output{}, err
	}
	defer done()
	cmd := p.cmd
	cmd.Env = slices.Concat(cmd.Env, env)
	printed, err := cmd.Run(ctx, questionOf(c))
	if err != nil {
		return eval.Output{}, err
	}
	return readOutput(printed, p.format)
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
