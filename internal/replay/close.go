package replay

import (
	"slices"
)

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
	shared := t.store.Shared
	if t.use == forCase {
		shared.SaveSetups()
	} else {
		shared.locked(func() { shared.setups = slices.DeleteFunc(shared.setups, func(other *Tape) bool { return other == t }) })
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
		shared.locked(func() { set(&shared.served, fileKey{t.folder, t.id}, true) })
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
