package replay

import (
	"cmp"
	"sync"

	"example.com/assay/internal/replay/golden"
)

// aheadBytes ends one call of [Store.ReadAhead], as large files gain nothing from it.
const aheadBytes = 1 << 20

// ahead holds the files that were read before their cases began. It keeps only those of the
// last two calls of [Store.ReadAhead], as a filter may keep a case from ever taking its own.
type ahead struct {
	mu           sync.Mutex
	older, newer map[string]*golden.File
}

// ReadAhead reads the recordings of cases that are about to run, in a mode that changes none.
// System calls in the middle of each case push its code out of the CPU's caches, so reading
// the files together saves a tenth of a replay.
func (s *Store) ReadAhead(ids []string) {
	if s.init(); !s.Mode.Offline() || s.Mode.Records() {
		return
	}
	files, size := make(map[string]*golden.File, len(ids)), 0
	for _, id := range ids {
		f, err := s.cases.Skim(id)
		if err != nil || f.Calls == nil {
			break // the case reports its own error, and a suite that calls no model has no files
		}
		files[id] = f
		if size += f.Size; size > aheadBytes {
			break
		}
	}
	s.ahead.mu.Lock()
	defer s.ahead.mu.Unlock()
	s.ahead.older, s.ahead.newer = s.ahead.newer, files
}

// take removes a case's file and returns it, or nil.
func (a *ahead) take(id string) *golden.File {
	a.mu.Lock()
	defer a.mu.Unlock()
	f := cmp.Or(a.newer[id], a.older[id])
	delete(a.newer, id)
	delete(a.older, id)
	return f
}
