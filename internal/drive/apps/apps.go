// Package apps runs the apps that a dataset's header can name: a program, an
// HTTP service, or a model with a prompt.
package apps

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// An App is a target that is ready to run.
type App interface {
	// Run sends c to the app. The app's model calls go through tape.
	Run(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error)
	// Check returns an error if the app cannot run c.
	Check(c eval.Case) error
	// Close frees what a run has used. The app can be run again.
	Close()
}

// New returns the app that spec describes, and adds its credentials to secrets.
func New(spec *dataset.Target, secrets *mask.Secrets) (t App, err error) {
	command, service, model := spec.Command != nil, spec.HTTP != nil, spec.Model != nil
	switch {
	case spec.Type != "":
		err = errors.New("it is none, and names an app too; keep one")
	case spec.Timeout < 0:
		err = errors.New("the timeout is negative")
	case !command && spec.Env != nil, !model && spec.System+spec.Prompt != "":
		err = errors.New("env goes with command, and system and prompt with model; remove the one that does not belong")
	case command && !service && !model:
		t, err = newProgram(spec, secrets)
	case service && !command && !model:
		t, err = newService(spec, secrets)
	case model && !command && !service:
		t, err = newPrompt(spec)
	default:
		err = errors.New("give it one of command, http and model")
	}
	if err != nil {
		return nil, spec.Pos.Errorf("target: %w", err)
	}
	if spec.Timeout > 0 {
		t = timed{t, spec.Timeout}
	}
	return t, nil
}

type timed struct {
	App
	timeout time.Duration
}

func (t timed) Run(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, t.timeout, fmt.Errorf("it timed out after %v", t.timeout))
	defer cancel()
	out, err := t.App.Run(ctx, c, tape)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out, err
}

// Func adapts a Go function to the [App] interface.
type Func func(context.Context, eval.Case) (eval.Output, error)

// Run calls f, which finds the tape through ctx.
func (f Func) Run(ctx context.Context, c eval.Case, _ *replay.Tape) (eval.Output, error) {
	return f(ctx, c)
}

// Check accepts any case.
func (Func) Check(eval.Case) error { return nil }

// Close does nothing.
func (Func) Close() {}

// A question is the part of a case that is sent to an app. It omits anything that
// gives away the answer.
type question struct {
	ID       string            `json:"id"`
	Input    string            `json:"input"`
	History  eval.Transcript   `json:"history,omitzero"`
	Metadata map[string]string `json:"metadata,omitzero"`
}

func questionOf(c eval.Case) question { return question{c.ID, c.Input, c.History, c.Metadata} }

// expand fills in a template's {{input}}, {{id}} and {{metadata.KEY}}.
func expand(template string, c eval.Case) (filled string, err error) {
	filled = text.Expand(template, func(name string) string {
		key, isMetadata := strings.CutPrefix(name, "metadata.")
		value, has := c.Metadata[key]
		switch {
		case name == "input" || name == "query":
			return c.Input
		case name == "id":
			return c.ID
		case isMetadata && has:
			return value
		case isMetadata:
			err = fmt.Errorf("the target uses {{%s}}, which the case does not have; add it", name)
		default:
			err = fmt.Errorf("the target uses the undefined variable {{%s}}; %s", name, naming.Suggest(name, []string{"input", "id", "metadata.KEY"}))
		}
		return ""
	})
	return filled, err
}
