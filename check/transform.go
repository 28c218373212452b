package check

import (
	"cmp"
	"context"
	"errors"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/prompt"
)

// Transformed has e grade what a program makes of the output. The program runs in
// dir, reads what a [Command] does, and prints an output object. If it fails, the
// score is invalid.
func Transformed(e eval.Evaluator, dir string, args ...string) eval.Evaluator {
	p, inner := newProgram(dir, args), e
	inner.Severity = "" // only the wrapper has one, which the caller may still change
	e.Validate = func(c eval.Case) (err error) {
		if inner.Validate != nil {
			err = inner.Validate(c)
		}
		return cmp.Or(p.check(), err)
	}
	if e.Run == nil {
		return e
	}
	e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		evalkit.NoteSettings(ctx, []any{args})
		prompt.HoldTo(ctx, args...) // a person's pass is no verdict on another part of the output
		told := c
		told.Output, told.Outputs = nil, nil
		out, err := evalkit.Transform(ctx, p.cmd, told, out)
		if err != nil {
			return eval.Score{}, err
		}
		// What e depends on in the program's output says nothing of the app's.
		s, notes := evalkit.WithNotes(ctx, inner, c, out)
		evalkit.NoteSettings(ctx, []any{notes.Settings})
		if s.Verdict == eval.Invalid {
			return s, errors.New(s.Reasoning)
		}
		return s, nil
	}
	return e
}
