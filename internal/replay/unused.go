package replay

import (
	"errors"
	"fmt"
	"slices"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/golden"
)

// ErrUnused is wrapped by the error for a case whose app made none of its recorded calls.
var ErrUnused = errors.New("it may have failed before making them, answered from a cache of another case, or gone around Assay; if it no longer needs a model, confirm that with the command below")

// Unused returns an error if the app has recorded calls and asked for none. Call it
// once the case's trials have ended.
func (t *Tape) Unused() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.mode.replays() || t.appCalled() {
		return nil
	}
	t.load()
	if errors.Is(t.err, golden.ErrConflict) {
		return t.err
	}
	if t.err != nil || !t.hasAppCalls() || t.servedBefore() || t.sharedWithOthers() {
		return nil
	}
	return fmt.Errorf("the app made none of the calls in %s: %w", t.name(), ErrUnused)
}

func (cf *caseFile) appCalled() bool {
	return slices.ContainsFunc(cf.tapes, func(t *Tape) bool { return len(t.app.slots) > 0 })
}

func (cf *caseFile) hasAppCalls() bool {
	return slices.ContainsFunc(cf.calls, func(c *call) bool { return c.By == cost.App.Name })
}

type fileKey struct {
	folder *golden.Folder
	id     string
}

func (cf *caseFile) servedBefore() bool {
	shared := cf.store.Shared
	shared.mu.Lock()
	defer shared.mu.Unlock()
	return shared.served[fileKey{cf.folder, cf.id}]
}

// sharedWithOthers reports whether another dataset has a case that uses this file.
func (cf *caseFile) sharedWithOthers() bool { return len(cf.store.owners(cf.file)) > 1 }

// noteUnasked counts the app's recorded calls that it did not make, as those may now be live.
func (t *Tape) noteUnasked() {
	for _, c := range t.calls {
		if c.By == cost.App.Name && c.stale() && c.Trial < len(t.tapes) && !t.servedBefore() && !t.sharedWithOthers() {
			t.store.summarise(func(s *Summary) { add(&s.Unasked, golden.Name(t.id), 1) })
		}
	}
}
