package replay

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
)

var errClosed = errors.New("a model was called after its case had ended; wait for every call before returning")

// A Tape records and replays the calls of one trial of a case. It is safe for
// concurrent use.
type Tape struct {
	*caseFile
	trial int

	// caseFile.mu guards these.
	app        appCalls
	missed     bool
	inFlight   int
	lastActive time.Time

	masking              Masking
	wantsOriginal, reran bool
}

// A caseFile is the file of one case, which the tapes of its trials share.
type caseFile struct {
	store   *Store
	dir, id string
	// Masks masks this case's secrets. Other code uses it before it stores or shows
	// the case's text.
	Masks *mask.Masker
	// original is set in a file of mutants. It is the tape of the undamaged output.
	original *Tape

	mu      sync.Mutex
	tapes   []*Tape
	loaded  bool
	err     error   // why no call can be served: an unreadable file, or errClosed
	calls   []*call // as they will be written
	changed bool
	planned []*call
	log     Log
	asking  map[string]*sync.Mutex // one lock for each request to a model
}

// Trial returns a new tape for the case's nth trial, from 0. Closing any tape of a
// case closes them all.
func (cf *caseFile) Trial(n int) *Tape {
	t := &Tape{caseFile: cf, trial: n}
	cf.locked(func() { cf.tapes = append(cf.tapes, t) })
	return t
}

// A Log says how a case's calls went.
type Log struct {
	Usage cost.Ledger
	// Missed lists the requests that had no recording to replay.
	Missed []cost.Planned
	// Stopped reports that a request went unanswered because the run was stopped.
	Stopped bool
	// WantsOriginal reports that a verdict needed text which the recording masks.
	WantsOriginal bool
}

// name returns the file's path relative to the package's folder.
func (t *Tape) name() string { return filepath.Join(t.dir, naming.Portable(t.id)+suffix) }

// find returns the recording that answers want, or nil if a live call is needed.
// It skips a recording that usable rejects.
func (t *Tape) find(want *call, usable func(*call) error) (*call, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.load()
	if t.err != nil {
		return nil, t.err
	}
	if found := t.original.sameReply(want); found != nil {
		return found, nil
	}
	found, why := t.match(want, usable)
	switch {
	case found == nil && t.store.Mode.Offline():
		t.plan(want)
		return nil, why()
	case found == nil && t.masking == ReplayedMasked:
		t.wantsOriginal = true // a live call would send masked text, and its reply would be recorded as the real one
		return nil, ErrMasked
	case found == nil:
		return nil, nil
	}
	found.caller, found.model = want.caller, want.model
	t.updateMasking(found)
	if !found.used {
		found.used = true
		account := want.caller.Account(&t.log.Usage)
		account.Replayed = account.Replayed.Plus(t.store.Live.Prices.Call(want.model, found.Usage))
	}
	return found, nil
}

// match returns the recording that answers want in this mode. If there is none,
// why builds the error for an offline mode to report.
func (t *Tape) match(want *call, usable func(*call) error) (_ *call, why func() error) {
	i := slices.IndexFunc(t.calls, want.sameKey)
	if i < 0 {
		return nil, func() error { return t.miss(want) }
	}
	found := t.calls[i]
	if !found.fresh && (!t.store.Mode.replays() || t.reran && want.caller.UnderTest && found.hidesText()) {
		return nil, nil
	}
	if t.redactedPartChanged(want) {
		return nil, func() error {
			return fmt.Errorf("the %s's request has changed in text that redact masks, since %s was recorded; "+
				"if that text differs on every run, list it under normalize too", want.By, filepath.ToSlash(t.name()))
		}
	}
	if err := usable(found); err != nil {
		return nil, func() error { return err }
	}
	return found, nil
}

// plan notes that c has no recording, and so would be a live call under [Update].
func (t *Tape) plan(c *call) {
	t.missed = true
	if slices.ContainsFunc(t.planned, c.sameKey) {
		return
	}
	changed := slices.ContainsFunc(t.calls, func(old *call) bool { return old.By == c.By && old.Trial == c.Trial && !old.used })
	t.planned = append(t.planned, c.key())
	t.log.Missed = append(t.log.Missed, cost.Planned{By: c.By, Model: c.model, Changed: changed, Input: len(c.Request) / 4})
}

func (t *Tape) load() {
	if t.loaded || t.store.Mode == Live {
		return
	}
	name := t.name()
	f, err := readFile(filepath.Join(t.store.Root, name), filepath.ToSlash(name))
	t.loaded, t.calls, t.err = true, f.Calls, err
}

func (cf *caseFile) locked(f func()) {
	cf.mu.Lock()
	defer cf.mu.Unlock()
	f()
}

// Wake resets the time that [Tape.Idle] measures from.
func (t *Tape) Wake() { t.locked(func() { t.lastActive = time.Now() }) }

// Idle returns how long the case has gone without a live call under way.
func (t *Tape) Idle() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.inFlight > 0 {
		return 0
	}
	return time.Since(t.lastActive)
}

// Missed reports whether a request had no recording to replay.
func (t *Tape) Missed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.missed
}

// Close ends all the case's trials, and writes its file if that changed. With
// prune, it drops the calls that were not requested in this run, so set prune only
// if every evaluator ran.
func (t *Tape) Close(prune bool) (Log, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer func() { t.loaded, t.err = true, errClosed }()
	if !t.store.Mode.Records() {
		return t.log, nil
	}
	if t.load(); t.err != nil {
		return t.log, nil // any call that needed the file has reported the error; leave the file alone
	}
	for _, trial := range t.tapes {
		trial.app.noteOverlaps()
	}
	calls := slices.DeleteFunc(slices.Clone(t.calls), func(c *call) bool { return prune && !c.used })
	path := filepath.Join(t.store.Root, t.name())
	switch {
	case !t.changed && len(calls) == len(t.calls):
		return t.log, nil
	case len(calls) == 0:
		return t.log, disk.Remove(path)
	}
	return t.log, writeFile(path, file{Version: version, Case: t.id, Calls: calls})
}
