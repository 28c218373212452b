package measure

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/settings"
	"example.com/assay/policy"
)

// Assertions grades the answers of one ordinary test. They share one recording, in which
// a call is found by its request, so their order does not matter. Check is safe for concurrent use.
type Assertions struct {
	settings *settings.Suite
	store    *replay.Store
	tape     *replay.Tape
	record   string
	// keepStale is set once a recorded call may have gone unused and yet be needed.
	keepStale atomic.Bool
	invalid   atomic.Bool
	unseen    unseen
	// open is held for reading by each Check, as a goroutine's may outlast the test's body.
	open sync.RWMutex
}

// NewAssertions returns those of the named test. own may be nil. record is the command that records them.
func NewAssertions(s *settings.Suite, shared *replay.Shared, own *batch.Batch, test, record string) *Assertions {
	store := newStore(s, replay.Place{Shared: shared, Root: s.Root})
	store.Batch = own
	// The digest keeps apart names that would share a file, such as TestA/b and TestA_B.
	tape := store.AssertTape(test + "-" + text.Digest(test, 3))
	return &Assertions{settings: s, store: store, tape: tape, record: record}
}

// Check grades c's output, and returns an error with the reason unless it passes.
func (a *Assertions) Check(ctx context.Context, c eval.Case, evaluators []eval.Evaluator) error {
	a.open.RLock()
	defer a.open.RUnlock()
	p, err := a.load(c, evaluators)
	if err != nil {
		a.keepStale.Store(true)
		return err
	}
	defer p.Close()
	tape, compiled := a.tape.Trial(0), p.Compile(p.Cases[0])
	ctx, cancel := replay.WithTape(context.WithoutCancel(ctx), tape) // a test's context ends before its cleanups run
	defer cancel()
	driven, err := compiled.Drive.Run(ctx, &compiled.Case.Case, tape)
	t := gradeTrial(ctx, compiled.Grade, &compiled.Case.Case, &driven, err, tape)
	a.unseen.look("an Assert", &compiled, t)
	if t.incomplete() || p.KeepStale {
		a.keepStale.Store(true)
	}
	if t.outcome() == policy.Pass {
		return nil
	} else if t.outcome() == policy.Invalid {
		a.invalid.Store(true)
	}
	reason := fmt.Sprintf("%s: %s", t.outcome(), t.reason())
	if cause := a.store.Live.Stopped(); cause != nil && t.outcome() == policy.Invalid {
		reason = fmt.Sprintf("%s: %v", t.outcome(), cause)
	}
	if reason = wording.Clip(tape.Masks.Text(reason), maxReason); tape.Missed() {
		reason += "\nrecord: " + a.record
	}
	return errors.New(reason)
}

// load plans a suite of the one case.
func (a *Assertions) load(c eval.Case, evaluators []eval.Evaluator) (*plan.Suite, error) {
	if c.Label != "" || c.KnownFailure != "" || c.Trials.Count > 1 || c.Outputs != nil || c.Turns != nil || c.User != nil {
		return nil, errors.New("it grades one answer, so its case can have no label, known failure, trials, outputs, turns or user; use evaltest.Run")
	}
	run := a.settings.Run
	run.Shard, c.ID = nil, "answer" // ordinary tests run in every shard
	p, err := plan.Load(run, a.settings.Root, settings.Code{Name: plan.AssertSuite, Cases: []eval.Case{c}, Evaluators: evaluators}, plan.Options{})
	if err != nil { // the test's own line says where
		return nil, errors.New(strings.NewReplacer(`Suite.Cases[0]: case "answer": `, "", `Suite.Cases[0]: case "answer"`, "it").Replace(err.Error()))
	}
	return p, nil
}

// Close waits for any Check, and saves the recording. It drops replaced calls only if the test is known to have run to its end.
func (a *Assertions) Close(ended bool) replay.Summary {
	a.open.Lock()
	defer a.open.Unlock()
	if a.store.KeepStale = a.keepStale.Load(); a.invalid.Load() {
		a.tape.KeepOld()
	}
	_, err := a.tape.Close(ended && !a.store.KeepStale)
	summary := a.store.End(false)
	summary.Notes = append(summary.Notes, a.unseen.notes()...)
	if a.store.Batch != nil {
		notes, batchErr := a.store.Batch.Close()
		summary.Notes, err = append(summary.Notes, notes...), errors.Join(err, batchErr)
	}
	if err != nil {
		summary.Problems = append(summary.Problems, err.Error())
	}
	endpoint.CloseIdle(a.store.Transport)
	return summary
}
