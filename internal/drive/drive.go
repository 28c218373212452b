// Package drive sends a case to the app and collects the response.
//
// Each way of doing so, such as a single question or a scripted conversation, is a
// [driver] in its own file.
package drive

import (
	"context"

	"example.com/assay/eval"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/replay"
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
	// run drives c, calling ask for each message to the app.
	run(ctx context.Context, c *eval.Case, ask ask) (Result, error)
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

// A Plan is how one case is driven.
type Plan struct {
	driver driver
	// App is nil if the case's own outputs are graded.
	App apps.App
	// ChecksTools reports that the case has a check on tool calls.
	ChecksTools bool
	session     apps.Session // during Run
	declines    []*phrase.Pattern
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

// Run drives one trial of c, in one session with the app. The app's model calls go to tape.
func (p Plan) Run(ctx context.Context, c *eval.Case, tape *replay.Tape) (Result, error) {
	if p.App != nil {
		p.session = p.App.Open(tape)
		defer p.session.Close()
	}
	return p.driver.run(ctx, c, func(ctx context.Context, c eval.Case) (eval.Output, error) { return p.ask(ctx, c, tape) })
}

// Rerun drives c again without calling the app. It reuses the outputs in before,
// but replaces the final one with last.
func (p Plan) Rerun(ctx context.Context, c *eval.Case, before *Result, last eval.Output) (Result, error) {
	steps := before.Steps
	return p.driver.run(ctx, c, func(_ context.Context, c eval.Case) (eval.Output, error) {
		out := last
		if len(steps) > 1 {
			out, steps = steps[0].Output, steps[1:]
		}
		return p.complete(c, out)
	})
}
