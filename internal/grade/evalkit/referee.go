package evalkit

import (
	"context"
	"fmt"

	"example.com/assay/eval"
)

// A Referee intercepts deterministic checks: it is called instead of
// [eval.Evaluator.Evaluate]. Package grade uses one to keep masking from changing
// verdicts.
type Referee func(context.Context, eval.Evaluator, eval.Case, eval.Output) eval.Score

type (
	refereeKey struct{}
	notesKey   struct{}
)

// WithReferee returns a context in which every deterministic check, even inside a composite, goes through r.
func WithReferee(ctx context.Context, r Referee) context.Context {
	return context.WithValue(ctx, refereeKey{}, r)
}

// evaluate runs t, through the referee if there is one.
func (t *Task) evaluate(ctx context.Context) eval.Score {
	if r, ok := ctx.Value(refereeKey{}).(Referee); ok && t.Needs == 0 && t.Children == nil {
		return r(ctx, t.Evaluator, *t.Case, *t.Output)
	}
	return t.Evaluate(ctx, *t.Case, *t.Output)
}

// Notes are what a check tells a [Referee] in addition to its score.
type Notes struct {
	// Settings describes the check's arguments, which its score may not show.
	Settings string
	// Vouched reports that the verdict depends only on the texts in Seen, so masking
	// elsewhere in the output cannot change it.
	Vouched bool
	Seen    []string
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

// Vouch declares that the running check's verdict depends only on the texts in
// seen. It does nothing outside [WithNotes].
func Vouch(ctx context.Context, seen ...string) {
	if notes, ok := ctx.Value(notesKey{}).(*Notes); ok {
		notes.Vouched, notes.Seen = true, append(notes.Seen, seen...)
	}
}
