// Package drive puts a case to the app, and gathers what comes back.
//
// Each way of doing so is a [driver] in a file of its own, which registers it.
package drive

import (
	"context"

	"example.com/assay/eval"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/replay"
)

// A driver is one way to put a case to the app.
type driver interface {
	// takes reports whether c is driven in this way.
	takes(c *eval.Case) bool
	// check says why it cannot drive c. If ready is set, there is no app and c must bring its outputs.
	check(c *eval.Case, ready bool) error
	// steps returns the parts of c that have checks of their own, with no outputs yet.
	steps(c *eval.Case) []Step
	// run drives c, and calls ask for each thing that is said to the app.
	run(ctx context.Context, c *eval.Case, ask ask) (Result, error)
}

// An ask returns the app's response to c's input.
type ask func(ctx context.Context, c eval.Case) (eval.Output, error)

// drivers are all but [oneShot], which takes the cases that they leave.
var drivers []driver

func register(d driver) { drivers = append(drivers, d) }

// A Result is what the app made of a case.
type Result struct {
	// Output is that of the whole case.
	Output eval.Output
	Steps  []Step
}

// A Step is a part of a case, such as a turn, as a case of its own.
type Step struct {
	Name   string
	Case   eval.Case
	Output eval.Output
}

// Last returns the last thing that the app gave back.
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
	App      apps.App
	declines []*phrase.Pattern
}

// For returns the plan for c. An answer that matches one of declines is a refusal.
func For(c *eval.Case, app apps.App, declines []*phrase.Pattern) Plan {
	for _, d := range drivers {
		if d.takes(c) {
			return Plan{d, app, declines}
		}
	}
	return Plan{oneShot{}, app, declines}
}

// Check says why c cannot be driven. With appToCome, it takes for granted that there will be an app.
func (p Plan) Check(c *eval.Case, appToCome bool) error {
	if err := p.driver.check(c, p.App == nil && !appToCome); err != nil || p.App == nil {
		return err
	}
	return p.App.Check(*c)
}

// Steps returns the parts of c that have checks of their own.
func (p Plan) Steps(c *eval.Case) []Step { return p.driver.steps(c) }

// OneShot reports whether the app is asked one thing.
func (p Plan) OneShot() bool { return p.driver == oneShot{} }

// Run drives c. The app's model calls go to tape.
func (p Plan) Run(ctx context.Context, c *eval.Case, tape *replay.Tape) (Result, error) {
	return p.driver.run(ctx, c, func(ctx context.Context, c eval.Case) (eval.Output, error) { return p.ask(ctx, c, tape) })
}

// Rerun drives c without the app: it responds as it did in before, but ends with last.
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
