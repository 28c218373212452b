// Package apps runs the apps that a dataset's header can name: a program, an
// HTTP service, or a model with a prompt.
package apps

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// An App is a target that is ready to run.
type App interface {
	// Open begins one trial of a case, whose model calls go through tape.
	Open(ctx context.Context, c eval.Case, tape *replay.Tape) (Session, error)
	// Check returns an error if the app cannot run c.
	Check(c eval.Case) error
	// Close frees what a run has used. The app can be run again.
	Close()
}

// A Session is one trial's talk with an app.
type Session interface {
	// Ask sends c to the app.
	Ask(ctx context.Context, c eval.Case) (eval.Output, error)
	// Close ends the talk.
	Close() error
}

// New returns the app that spec describes, and adds its credentials to secrets.
func New(spec *dataset.Target, secrets *mask.Secrets) (app App, err error) {
	var each answerer
	switch err = checkKeys(spec); {
	case err != nil:
	case spec.Persistent:
		app, err = newPersistent(spec, secrets)
	case spec.Start != nil:
		app, err = newStarted(spec, secrets)
	case spec.Command != nil:
		each, err = newProgram(spec, secrets)
	case spec.HTTP != nil:
		each, err = newRemote(spec, secrets)
	default:
		each, err = newPrompt(spec)
	}
	if each != nil {
		app = stateless{each, spec.Timeout}
	}
	if err == nil {
		app, err = adapt(app, spec)
	}
	if err != nil {
		return nil, spec.Pos.Errorf("target: %w", err)
	}
	return app, nil
}

// checkKeys returns an error if spec's keys do not go together.
func checkKeys(spec *dataset.Target) error {
	command, start, service, model := spec.Command != nil, spec.Start != nil, spec.HTTP != nil, spec.Model != nil
	switch {
	case spec.Type != "":
		return errors.New("it is none, and names an app too; keep one")
	case spec.Timeout < 0:
		return errors.New("the timeout is negative")
	case start && (!service || command):
		return errors.New("start runs a service, so it goes with http alone; for a program that reads cases, use command")
	case command && service:
		return errors.New("give it one of command, http and model; to have Assay run the service, rename command to start")
	case model == (command || service):
		return errors.New("give it one of command, http and model")
	case spec.Persistent && !command:
		return errors.New("persistent goes with command; a service that start runs stays up without it")
	case spec.Persistent && spec.Format == "text":
		return errors.New("a persistent program prints each answer as JSON, to keep it on one line; print a JSON string, and remove format: text")
	case !command && !start && spec.Env != nil, !model && (spec.System != "" || spec.Tools != nil):
		return errors.New("env goes with command or start, and system and tools with model; remove the one that does not belong")
	case spec.ToolChoice != "" && len(spec.Tools) == 0:
		return errors.New("tool_choice has no effect without tools; add some, or remove it")
	case spec.Prompt != "" && spec.Messages != nil, spec.PromptCommand != nil && (spec.Prompt != "" || spec.Messages != nil):
		return errors.New("prompt, messages and prompt_command each give the whole prompt; keep one")
	}
	return nil
}

// An answerer is an app for which each question stands alone.
type answerer interface {
	answer(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error)
	Check(c eval.Case) error
	Close()
}

// stateless adapts an answerer to the [App] interface.
type stateless struct {
	answerer
	timeout time.Duration
}

func (s stateless) Open(_ context.Context, _ eval.Case, tape *replay.Tape) (Session, error) {
	return asking(func(ctx context.Context, c eval.Case) (eval.Output, error) {
		ctx, cancel := withTimeout(ctx, s.timeout)
		defer cancel()
		out, err := s.answer(ctx, c, tape)
		if err != nil && s.timeout > 0 && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return out, err
	}), nil
}

// withTimeout applies a target's timeout, which is 0 if it has none.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it timed out after %v", timeout))
}

// asking is a session that has nothing to close.
type asking func(context.Context, eval.Case) (eval.Output, error)

func (f asking) Ask(ctx context.Context, c eval.Case) (eval.Output, error) { return f(ctx, c) }
func (asking) Close() error                                                { return nil }
