package apps

import (
	"cmp"
	"context"

	"example.com/assay/eval"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// A program is a command target that runs once for each question.
type program struct {
	*launcher
	format string
}

func newProgram(spec *dataset.Target, secrets *mask.Secrets) (answerer, error) {
	l, err := newLauncher(spec.Command, spec, secrets)
	return program{l, spec.Format}, err
}

func (program) Check(eval.Case) error { return nil }

func (p program) answer(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	cmd, child, err := p.prepare(tape)
	if err != nil {
		return eval.Output{}, err
	}
	defer child.Close()
	printed, err := cmd.Run(ctx, questionOf(c))
	if err = cmp.Or(child.Err(), err); err != nil {
		return eval.Output{}, err
	}
	return readOutput(printed, p.format)
}
