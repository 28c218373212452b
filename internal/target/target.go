// Package target runs the apps that a dataset's header can name: a program, an
// HTTP service, or a model with a prompt.
package target

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/secret"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
)

// A Spec is a header's "target". It has one of Command, HTTP and Model, or is the word none.
type Spec struct {
	// Word is "none" for a file whose ready outputs are graded, whatever target the suite has.
	Word string `json:"type" doc:"shorthand,enum=none"`

	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`

	HTTP *HTTPSpec `json:"http"`

	Model  *llm.Config `json:"model"`
	System string      `json:"system"`
	Prompt string      `json:"prompt"`

	// Timeout bounds one whole call of the target.
	Timeout time.Duration `json:"timeout"`
	// Format says how to read what a command or a service gives back.
	Format string `json:"format" doc:"enum=auto|text|json"`

	// Dir is the folder of the file that names it, and Pos the place.
	Dir string  `json:"-"`
	Pos doc.Pos `json:"-"`
}

// IsNone reports whether s says that there is no target. A nil Spec says nothing.
func (s *Spec) IsNone() bool {
	return s != nil && s.Word != "" && s.Command == nil && s.HTTP == nil && s.Model == nil
}

// A Target is an app that is ready to run.
type Target interface {
	// Run puts c to the app, whose model calls go to tape.
	Run(ctx context.Context, c eval.Case, tape *fixture.Tape) (eval.Output, error)
	// Check says why it cannot run c.
	Check(c eval.Case) error
	// Close frees what a run has used. The target can be run again.
	Close()
}

// New returns the target that spec describes, and adds its credentials to secrets.
func New(spec *Spec, secrets *secret.Set) (t Target, err error) {
	command, service, model := spec.Command != nil, spec.HTTP != nil, spec.Model != nil
	switch {
	case spec.Word != "":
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
	Target
	timeout time.Duration
}

func (t timed) Run(ctx context.Context, c eval.Case, tape *fixture.Tape) (eval.Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, t.timeout, fmt.Errorf("it timed out after %v", t.timeout))
	defer cancel()
	out, err := t.Target.Run(ctx, c, tape)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out, err
}

// Func makes a Go function a [Target].
type Func func(context.Context, eval.Case) (eval.Output, error)

// Run calls f, which finds the tape through ctx.
func (f Func) Run(ctx context.Context, c eval.Case, _ *fixture.Tape) (eval.Output, error) {
	return f(ctx, c)
}

// Check accepts any case.
func (Func) Check(eval.Case) error { return nil }

// Close does nothing.
func (Func) Close() {}

// A question is what an app is told of a case: nothing that gives away the answer.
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
			err = fmt.Errorf("the target uses the undefined variable {{%s}}; %s", name, text.Suggest(name, []string{"input", "id", "metadata.KEY"}))
		}
		return ""
	})
	return filled, err
}
