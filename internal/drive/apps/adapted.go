package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
)

// An adapted app has a prompt put around each input, or a program that reshapes each output.
type adapted struct {
	App
	messages          []dataset.Message
	prompt, transform process.Command // with no Args if there is none
}

// adapt returns app with the prompt and the transform that spec gives it, if any.
func adapt(app App, spec *dataset.Target) (App, error) {
	a := adapted{app, spec.Messages, process.Command{Args: spec.PromptCommand, Dir: spec.Dir}, process.Command{Args: spec.Transform, Dir: spec.Dir}}
	if spec.Model == nil && spec.Prompt != "" { // a model target fills in its own
		a.messages = []dataset.Message{{Role: "user", Content: spec.Prompt}}
	}
	var errs []error
	if spec.Model == nil && spec.Prompt != "" && !hasVariables(spec.Prompt) {
		errs = append(errs, errors.New("the prompt takes the input's place, and has no variable; put {{input}} in it"))
	}
	if a.messages != nil && (len(a.messages) == 0 || a.messages[len(a.messages)-1].Role != "user") {
		errs = append(errs, errors.New("messages must end with one of the user, such as {role: user, content: \"{{input}}\"}"))
	}
	for _, cmd := range []process.Command{a.prompt, a.transform} {
		if cmd.Args != nil {
			errs = append(errs, cmd.Check())
		}
	}
	if a.messages == nil && a.prompt.Args == nil && a.transform.Args == nil {
		return app, nil
	}
	return a, cmp.Or(errs...)
}

func (a adapted) Check(c eval.Case) error {
	varies := func(m dataset.Message) bool { return hasVariables(m.Content) || m.Content == c.Input }
	if asks := c.Input != "" || evalkit.IsConversation(c); asks && a.messages != nil && !slices.ContainsFunc(a.messages, varies) {
		return errors.New("the target's messages have no variable, so the app would never get its input; put {{input}} in one")
	}
	c, err := a.fill(c)
	return cmp.Or(err, a.App.Check(c))
}

func (a adapted) Open(ctx context.Context, c eval.Case, tape *replay.Tape) (Session, error) {
	s, err := a.App.Open(ctx, c, tape)
	if err != nil {
		return nil, err
	}
	return adaptedSession{s, a}, nil
}

// fill returns c as the prompt's messages put it.
func (a adapted) fill(c eval.Case) (eval.Case, error) {
	var said eval.Transcript
	for _, m := range a.messages {
		content, err := expand(m.Content, c)
		if err != nil {
			return c, err
		}
		said = append(said, eval.Message{Role: m.Role, Text: content})
	}
	return prompted(c, said), nil
}

// prompted returns c with the last of said as its input, and the others before its history.
func prompted(c eval.Case, said eval.Transcript) eval.Case {
	if last := len(said) - 1; last >= 0 {
		c.Input, c.History = said[last].Text, slices.Concat(said[:last], c.History)
	}
	return c
}

// write returns c as the prompt's program puts it.
func (a adapted) write(ctx context.Context, c eval.Case) (eval.Case, error) {
	printed, err := a.prompt.Run(ctx, questionOf(c))
	var said eval.Transcript
	if err == nil {
		err = said.UnmarshalJSON(printed)
	}
	if err == nil && (len(said) == 0 || said[len(said)-1].Role != "user") {
		err = errors.New("it printed no list of messages that ends with one of the user")
	} else if err == nil && text.Blank(said[len(said)-1].Text) && !text.Blank(c.Input) {
		err = errors.New("the last message that it printed is blank, so the app would be asked nothing")
	}
	if err != nil {
		return c, fmt.Errorf("prompt_command: %w", err)
	}
	return prompted(c, said), nil
}

// examplesKey gives the number of messages that a prompt has put before a case's own, which get none of its attachments.
type examplesKey struct{}

type adaptedSession struct {
	Session
	app adapted
}

func (s adaptedSession) Ask(ctx context.Context, c eval.Case) (eval.Output, error) {
	history := c.History
	c, err := s.app.fill(c)
	if s.app.prompt.Args != nil {
		c, err = s.app.write(ctx, c)
	}
	if err != nil {
		return eval.Output{}, err
	}
	examples := len(chat(c.History)) - len(chat(history))
	out, err := s.Session.Ask(context.WithValue(ctx, examplesKey{}, examples), c)
	if err != nil || s.app.transform.Args == nil {
		return out, err
	}
	changed, err := evalkit.Transform(ctx, s.app.transform, questionOf(c), out)
	if err != nil {
		return out, err
	}
	return withRest(changed, out)
}

// withRest fills in what a transform left out, so that it cannot hide by accident what the app said, did or cited.
func withRest(changed, out eval.Output) (eval.Output, error) {
	if len(changed.Transcript) == 0 {
		if changed.Answer == "" && out.Transcript.FinalText() != "" { // that text would stand in for the answer
			return out, errors.New("its transform printed a blank answer and no transcript; have it print the transcript too")
		}
		changed.Transcript = out.Transcript
	}
	if changed.ToolCalls == nil {
		changed.ToolCalls = out.ToolCalls
	}
	if changed.Passages == nil {
		changed.Passages = out.Passages
	}
	if changed.Citations == nil {
		changed.Citations = out.Citations
	}
	changed.Declined, changed.Confidence = changed.Declined || out.Declined, cmp.Or(changed.Confidence, out.Confidence)
	return changed, nil
}
