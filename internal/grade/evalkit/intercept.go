package evalkit

import (
	"context"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
)

// An Interceptor runs deterministic checks: it is called instead of
// [eval.Evaluator.Evaluate]. Package grade uses one to keep masking from changing
// verdicts.
type Interceptor func(context.Context, eval.Evaluator, eval.Case, eval.Output) eval.Score

type (
	interceptorKey struct{}
	notesKey       struct{}
)

// WithInterceptor returns a context in which every deterministic check, even inside a composite, goes through run.
func WithInterceptor(ctx context.Context, run Interceptor) context.Context {
	return context.WithValue(ctx, interceptorKey{}, run)
}

// evaluate runs t, through the interceptor if there is one.
func (t *Task) evaluate(ctx context.Context) eval.Score {
	if run, ok := ctx.Value(interceptorKey{}).(Interceptor); ok && t.Needs == 0 && t.Children == nil {
		return run(ctx, t.Evaluator, *t.Case, *t.Output)
	}
	return t.Evaluate(ctx, *t.Case, *t.Output)
}

// Notes are what a check tells an [Interceptor] in addition to its score.
type Notes struct {
	// Settings describes the check's arguments, which its score may not show.
	Settings string
	// Bounded reports that the verdict depends only on the texts in Seen, so masking
	// elsewhere in the output cannot change it.
	Bounded bool
	Seen    []string
	// Compared is set by a check on the state.
	Compared *Comparison
}

// A Comparison is what a check looked for in a state: Want at Path, or else Any value there.
type Comparison struct {
	State, Want any
	Path        jsonval.Path
	Any         bool
}

// WithNotes evaluates e, and returns its notes too.
func WithNotes(ctx context.Context, e eval.Evaluator, c eval.Case, out eval.Output) (eval.Score, Notes) {
	var notes Notes
	s := e.Evaluate(context.WithValue(ctx, notesKey{}, &notes), c, out)
	return s, notes
}

// NoteSettings adds to [Notes.Settings]. It does nothing outside [WithNotes].
func NoteSettings(ctx context.Context, settings []any) {
	if notes, ok := ctx.Value(notesKey{}).(*Notes); ok {
		notes.Settings += fmt.Sprintln(settings...)
	}
}

// DependsOn declares that the running check's verdict depends only on the texts in
// seen. It does nothing outside [WithNotes].
func DependsOn(ctx context.Context, seen ...string) {
	if notes, ok := ctx.Value(notesKey{}).(*Notes); ok {
		notes.Bounded, notes.Seen = true, append(notes.Seen, seen...)
	}
}

// Compares sets [Notes.Compared]. It does nothing outside [WithNotes].
func Compares(ctx context.Context, c Comparison) {
	if notes, ok := ctx.Value(notesKey{}).(*Notes); ok {
		notes.Compared = &c
	}
}
