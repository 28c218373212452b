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
	_, served := cf.store.Shared.served.Load(fileKey{cf.folder, cf.id})
	return served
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

// KeepOld leaves the file as it is, if this is a refresh of one that exists. Half of a new
// recording would spoil a whole old one.
func (t *Tape) KeepOld() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.mode == Refresh && t.file != nil && t.file.Calls != nil {
		t.err = errClosed
	}
}

// Close ends all the case's trials, and writes its file if that changed. With prune, it
// drops the calls that have been replaced, so set prune only if every evaluator ran.
func (t *Tape) Close(prune bool) (Log, error) {
	if t.use == forCase {
		t.store.Shared.SaveSetups()
	} else {
		t.store.Shared.setups.Delete(t)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var err error
	if t.mode.Records() && (t.use == forCase || t.file != nil) {
		err = t.save(prune)
	}
	if prune && t.mode.Offline() && t.use == forCase && t.original == nil {
		t.noteUnasked()
	}
	if t.appCalled() {
		t.store.Shared.served.Store(fileKey{t.folder, t.id}, true)
	}
	t.err = errClosed
	return t.log, err
}

func (t *Tape) save(prune bool) (err error) {
	if t.load(); t.err != nil {
		return nil // any call that needed the file has reported the error; leave the file alone
	}
	for _, trial := range t.tapes {
		trial.app.noteOverlaps()
	}
	f := t.file
	dropped := t.dropStale(prune)
	f.Calls = nil
	for _, c := range t.calls {
		if !c.replaced {
			f.Calls = append(f.Calls, c.Call)
		}
	}
	owners := t.store.owners(f)
	// A file of format 1 has no owner, and stays as it is until one of its calls is used.
	changed := t.changed || dropped || f.Datasets != nil && !slices.Equal(owners, f.Datasets)
	f.Datasets, t.changed = owners, false
	f.JudgedWithoutTools = f.JudgedWithoutTools && (t.withheldTools || !prune)
	renamed := f.Case == t.formerID && f.Calls != nil
	switch f.Case = t.id; {
	case !changed && !renamed:
		return nil
	case f.Calls == nil:
		err = t.folder.Remove(t.id)
	default:
		err = f.Write()
	}
	if err == nil && t.formerID != "" {
		err = t.folder.Remove(t.formerID)
	}
	return err
}

// dropStale marks the calls that the file need not keep, and reports whether there
// were any. They were paid for, so an update drops only those that it has replaced.
func (t *Tape) dropStale(prune bool) (dropped bool) {
	if !prune || t.sharedWithOthers() {
		return false
	}
	confirmed := t.mode == Refresh && !t.servedBefore()
	if !confirmed && t.hasAppCalls() && !t.appCalled() {
		return false // the judge has graded an answer that the app may not give again
	}
	type group struct {
		by    string
		trial int
	}
	stale, added := map[group][]*call{}, map[group][]*call{}
	for _, c := range t.calls {
		if g := (group{c.By, c.Trial}); c.stale() {
			stale[g] = append(stale[g], c)
		} else if c.added && !c.replaced {
			added[g] = append(added[g], c)
		}
	}
	for g, calls := range stale {
		if !confirmed && !t.file.Mended && g.by != verdicts {
			calls = t.replacedBy(added[g], calls)
		}
		for _, c := range calls {
			c.replaced, dropped = true, true
		}
		if len(calls) > 0 && g.by != verdicts {
			t.store.summarise(func(s *Summary) { add(&s.Dropped, golden.Name(t.id), len(calls)) })
		}
	}
	return dropped
}

// replacedBy returns those of one caller's stale calls whose place the added ones have taken.
func (t *Tape) replacedBy(added, stale []*call) (replaced []*call) {
	if len(added) >= len(stale) {
		return stale
	}
	request := func(c *call) []byte { return t.file.Request(c.Call).JSON() }
	for _, c := range added {
		if len(stale) == 0 {
			break
		}
		now := request(c)
		old := t.nearest(now, t.alike(now, stale))
		if old == nil {
			continue
		}
		// The later steps of a conversation go with the one that they follow from.
		was := request(old)
		stale = slices.DeleteFunc(stale, func(other *call) bool {
			gone := other == old || c.caller.InTalk && other.Key != old.Key && shared(was, request(other)) == len(was)
			if gone {
				replaced = append(replaced, other)
			}
			return gone
		})
	}
	return replaced
}
