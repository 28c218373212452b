package check

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
)

// Command runs a program in dir as an evaluator, with no shell.
//
// The program reads {"case": ..., "output": ...} on its standard input and prints
// one JSON object: "score", from 0 to 1, and optionally "verdict", "reasoning",
// "hits" and "misses". If there is no verdict, the bands of [eval.Scored] give
// one. If it exits with an error or prints anything else, the score is invalid.
func Command(dir string, args ...string) eval.Evaluator {
	p := newProgram(dir, args)
	return eval.Evaluator{
		Type:     "command",
		Validate: func(eval.Case) error { return p.check() },
		Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			evalkit.NoteSettings(ctx, []any{args})
			if err := evalkit.MaskedOnImport(c, out); err != nil { // the program may look for what the mask hides
				return eval.Score{}, err
			}
			return p.Aggregate(ctx, c, out, nil)
		},
	}
}

// CodeCommand is like [Code], but runs a program as [Command] does. The program's
// input also has the children's scores, under "results".
func CodeCommand(dir string, args ...string) Aggregator { return newProgram(dir, args) }

type program struct {
	cmd   process.Command
	check func() error
}

func newProgram(dir string, args []string) program {
	cmd := process.Command{Args: args, Dir: dir}
	return program{cmd, sync.OnceValue(cmd.Check)}
}

func (program) Needs() eval.Needs { return 0 }

func (p program) Validate(eval.Case, []eval.Evaluator) error { return p.check() }

func (p program) Aggregate(ctx context.Context, c eval.Case, out eval.Output, children []eval.Score) (eval.Score, error) {
	c.Output, c.Outputs = nil, nil // the program gets only the output being graded
	printed, err := p.cmd.Run(ctx, struct {
		Case    eval.Case    `json:"case"`
		Output  eval.Output  `json:"output"`
		Results []eval.Score `json:"results,omitzero"`
	}{c, out, children})
	if err != nil {
		return eval.Score{}, err
	}
	var reply struct {
		Score             *float64
		Verdict           *eval.Verdict
		Reasoning, Reason string
		Hits, Misses      []string
	}
	// Reject unknown keys, so that one such as "pass": false is not silently ignored.
	if json.Unmarshal(printed, &reply, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)) != nil || reply.Score == nil {
		return eval.Score{}, fmt.Errorf("%s printed %s; want one JSON object with a score, and at most verdict, reasoning, hits and misses",
			p.cmd.Args[0], wording.Quote(string(printed)))
	}
	s := eval.Scored(*reply.Score, "%s", cmp.Or(reply.Reasoning, reply.Reason, "it scored "+wording.Number(*reply.Score)))
	s.Hits, s.Misses = reply.Hits, reply.Misses
	if reply.Verdict != nil {
		if s.Verdict = *reply.Verdict; s.Verdict == eval.Invalid {
			return s, fmt.Errorf("%s could not measure it: %s", p.cmd.Args[0], s.Reasoning)
		}
	}
	return s, nil
}
