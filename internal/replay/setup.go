package replay

import (
	"slices"

	"example.com/assay/internal/base/disk"
)

// SaveSetups writes the set-up calls that have been paid for, in case the process is killed.
func (s *Shared) SaveSetups() {
	var tapes []*Tape
	s.locked(func() { tapes = slices.Clone(s.setups) })
	for _, t := range tapes {
		var err error
		t.locked(func() {
			if t.changed {
				err = t.save(false)
			}
		})
		if err != nil {
			t.Refuse(err)
		}
	}
}

// joinShards makes a set-up call wait for the other shards in the same folder, and takes
// in what they have recorded. Otherwise each would record its cases on a different reply.
// Call done once the call is served.
func (t *Tape) joinShards(want *call) (done func()) {
	if t.use != forSetup || !t.store.Partial || t.mode != Update {
		return func() {}
	}
	var known bool
	if t.locked(func() { t.load(); known = t.lookUp(want) != nil }); known {
		return func() {}
	}
	defer t.busy()()
	unlock := disk.Lock(t.store.Root)
	t.locked(func() {
		theirs, err := t.folder.Read(t.id, false)
		if err != nil {
			return
		}
		for _, stored := range theirs.Calls {
			if c := (&call{Call: stored}); !stored.Former && t.exact(c) == nil {
				theirs.Request(stored) // it can no longer be stored as a change to an earlier one there
				t.add(c)
			}
		}
	})
	return func() {
		t.store.Shared.SaveSetups()
		unlock()
	}
}
