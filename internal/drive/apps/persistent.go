package apps

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// persistent is the protocol of a program that reads a case from each line, and prints a line for each.
type persistent struct{ format string }

func newPersistent(spec *dataset.Target, secrets *mask.Secrets) (App, error) {
	l, err := newLauncher(spec.Command, spec, secrets)
	l.cmd.Env = append(l.cmd.Env, "PYTHONUNBUFFERED=1") // or print would hold an answer back
	return &pool{protocol: persistent{spec.Format}, launcher: l, timeout: spec.Timeout}, err
}

func (persistent) Check(eval.Case) error { return nil }

func (p persistent) start(cmd process.Command, first eval.Case) (*process.Process, channel, error) {
	input, err := process.NewInput()
	if err != nil {
		return nil, nil, err
	}
	l := &lines{format: p.format, input: input, replies: make(chan reply, 1), spoiled: make(chan struct{}), sent: true}
	if err = l.send(first); err == nil {
		l.process, err = cmd.Start(input.File, l)
	}
	if err != nil {
		input.Close()
	}
	return l.process, l, err
}

// lines is the channel to a persistent program. Nothing in an answer says which case
// it is for, so one counts only if it follows the reading of a case that has none yet.
type lines struct {
	format  string
	process *process.Process
	input   *process.Input
	began   atomic.Bool // it has read its first case
	sent    bool        // the case that ask is about to be given is already in the pipe
	partial []byte      // the start of a line
	replies chan reply
	spoiled chan struct{} // closed when surplus is set

	mu      sync.Mutex
	waiting bool   // for an answer
	skipped string // the last line since the case was sent that was no answer
	surplus error
}

type reply struct {
	out eval.Output
	err error
}

func (l *lines) send(c eval.Case) error {
	line, err := process.Line(questionOf(c))
	if err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.waiting, l.skipped = true, ""
		l.input.Send(line)
	}
	return err
}

func (l *lines) ready() bool {
	if !l.began.Load() && l.input.Taken() {
		l.began.Store(true)
	}
	return l.began.Load()
}

func (*lines) notReady() string { return "never read its standard input" }

func (l *lines) ask(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	if !l.sent {
		if err := l.send(c); err != nil {
			return eval.Output{}, err
		}
	}
	l.sent = false
	r := l.receive(ctx)
	if r.err == nil {
		return r.out, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if ctx.Err() != nil && l.skipped != "" {
		r.err = fmt.Errorf("%w\nit printed %s, which is neither an output object nor a JSON string", r.err, l.skipped)
		// If it was request_timeout that passed, this error is not the one shown.
		tape.Note("a case went unanswered after lines that were skipped as logs; print each answer on one line, as an output object or a JSON string")
	}
	return eval.Output{}, lost{r.err} // its true answer may be yet to come
}

func (l *lines) receive(ctx context.Context) reply {
	select {
	case r := <-l.replies:
		return r
	case <-l.spoiled:
		return reply{err: l.surplus}
	case <-ctx.Done():
		return reply{err: l.process.Explain(context.Cause(ctx))}
	case <-l.process.Done():
	}
	switch {
	case len(l.replies) > 0:
		return <-l.replies
	case !l.input.Taken():
		return reply{err: fmt.Errorf("%w; %w", errGone, exit(l.process))}
	}
	return reply{err: fmt.Errorf("it exited before it answered; %w", exit(l.process))}
}

// Write takes what the program prints.
func (l *lines) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if l.partial = append(l.partial, piece...); len(l.partial) > endpoint.MaxReply {
			l.deliver(l.partial[:1000], reply{err: endpoint.ErrLongReply})
			l.partial = nil
			return 0, endpoint.ErrLongReply
		}
		if piece[len(piece)-1] == '\n' {
			l.readLine(l.partial)
			l.partial = nil
		}
	}
	return len(p), nil
}

func (l *lines) readLine(line []byte) {
	indented := line[0] == ' ' || line[0] == '\t' // as within a log's pretty-printed JSON
	line = trimReply(line)
	object, isObject := outputObject(line)
	var r reply
	switch {
	case len(line) == 0:
		return
	case !indented && line[0] == '"' && l.format != "json" && json.Unmarshal(line, &r.out.Answer) == nil:
		r.out.Answer = text.LF(r.out.Answer)
	case !indented && isObject:
		r.out, r.err = decodeOutput(&object)
	case !indented && bytes.HasPrefix(line, []byte(`{"answer"`)):
		r.out, r.err = readOutput(line, "json") // which says what is wrong with it
	default:
		l.mu.Lock()
		defer l.mu.Unlock()
		l.skipped = wording.Quote(string(line))
		return
	}
	l.deliver(line, r)
}

func (l *lines) deliver(line []byte, r reply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.waiting && l.input.Taken():
		l.waiting = false
		l.replies <- r
	case l.surplus == nil:
		l.surplus = fmt.Errorf("the target printed more answers than it had read cases, so some may have gone to the wrong case; "+
			"print one line for each, and send logs to standard error. One too many was %s", wording.Quote(string(line)))
		close(l.spoiled)
	}
}

func (l *lines) hangUp(grace time.Duration) error {
	defer l.input.Close()
	l.input.End()
	l.process.Exits(grace) // which lets any answer too many come out
	l.process.Stop(grace)
	return l.surplus
}
