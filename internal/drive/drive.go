// Package drive sends a case to the app and collects the response.
//
// Each way of doing so, such as a single question or a scripted conversation, is a
// [driver] in its own file.
package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/report"
	"example.com/assay/llm"
)

// A driver is one way to send a case to the app.
type driver interface {
	// takes reports whether this driver handles c.
	takes(c *eval.Case) bool
	// check returns an error if c cannot be driven. If ready is set, there is no app,
	// so c must have its own outputs.
	check(c *eval.Case, ready bool) error
	// steps returns the parts of c that have checks of their own, with no outputs yet.
	steps(c *eval.Case) []Step
	// run drives c.
	run(ctx context.Context, c *eval.Case, to parties) (Result, error)
}

// parties are those whom a driver can speak to.
type parties struct {
	app ask
	// user is the model that plays the user, if the suite has one.
	user llm.Model
}

// An ask returns the app's response to c's input.
type ask func(ctx context.Context, c eval.Case) (eval.Output, error)

// drivers holds every driver except [oneShot], which is the fallback.
var drivers []driver

func register(d driver) { drivers = append(drivers, d) }

// A Result is the app's response to a case.
type Result struct {
	// Output is the output for the whole case, with all its steps combined.
	Output eval.Output
	Steps  []Step
	// Ended says why a simulated conversation ended. If one breaks off, the result has the talk so far.
	Ended report.Ending
}

// A Step is a part of a case that is graded separately, such as a turn.
type Step struct {
	Name   string
	Case   eval.Case
	Output eval.Output
}

// Last returns the output of the last step, or of the whole case if it has no steps.
func (r *Result) Last() eval.Output {
	if len(r.Steps) > 0 {
		return r.Steps[len(r.Steps)-1].Output
	}
	return r.Output
}

// EarlierData returns the Data of each step but the last that has any.
func (r *Result) EarlierData() (data []any) {
	for _, step := range r.Steps {
		if step.Output.Data != nil {
			data = append(data, step.Output.Data)
		}
	}
	return data[:max(0, len(data)-1)]
}

// A Plan is how one case is driven.
type Plan struct {
	driver driver
	// App is nil if the case's own outputs are graded.
	App apps.App
	// ChecksTools reports that the case has a check on tool calls.
	ChecksTools bool
	// Simulator plays the user. It is nil if no case of the suite has one.
	Simulator *Simulator
	session   apps.Session // during Run
	declines  []*phrase.Pattern
}

// For returns the plan for c. An answer that matches one of declines counts as declining.
func For(c *eval.Case, app apps.App, declines []*phrase.Pattern) Plan {
	for _, d := range drivers {
		if d.takes(c) {
			return Plan{driver: d, App: app, declines: declines}
		}
	}
	return Plan{driver: oneShot{}, App: app, declines: declines}
}

// Check returns an error if c cannot be driven. If appToCome is set, it assumes
// that an app will be supplied later.
func (p Plan) Check(c *eval.Case, appToCome bool) error {
	if err := p.driver.check(c, p.App == nil && !appToCome); err != nil || p.App == nil {
		return err
	}
	return p.App.Check(*c)
}

// Steps returns the parts of c that have checks of their own.
func (p Plan) Steps(c *eval.Case) []Step { return p.driver.steps(c) }

// OneShot reports whether the app is called only once for the case.
func (p Plan) OneShot() bool { return p.driver == oneShot{} }

// Run drives one trial of c, in one session with the app. The model calls go to tape.
func (p Plan) Run(ctx context.Context, c *eval.Case, tape *replay.Tape) (r Result, err error) {
	if p.App != nil {
		if p.session, err = p.App.Open(ctx, *c, tape); err != nil {
			return r, cmp.Or(tape.AppErr(), fmt.Errorf("opening the session: %w", err))
		}
		defer func() {
			if closeErr := p.session.Close(); err == nil && closeErr != nil {
				err = fmt.Errorf("closing the session: %w", closeErr)
			}
		}()
	}
	to := parties{app: func(ctx context.Context, c eval.Case) (eval.Output, error) { return p.ask(ctx, c, tape) }}
	if s := p.Simulator; s != nil {
		to.user = tape.Model(cost.Simulator, s.Config, s.Client, 0)
	}
	return p.driver.run(ctx, c, to)
}

// Rerun drives c again with no call. It reuses what was said in before, but replaces
// the final output with last.
func (p Plan) Rerun(ctx context.Context, c *eval.Case, before *Result, last eval.Output) (Result, error) {
	steps := before.Steps
	again := func(_ context.Context, c eval.Case) (eval.Output, error) {
		out := last
		if len(steps) > 1 {
			out, steps = steps[0].Output, steps[1:]
		}
		return p.complete(c, out)
	}
	if len(steps) == 0 {
		return oneShot{}.run(ctx, c, parties{app: again})
	}
	r, err := play(ctx, c.History, slices.Clone(steps), again)
	r.Ended = before.Ended
	return r, err
}
