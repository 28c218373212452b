package replay

import (
	"errors"
	"sync"
	"time"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/mask"
)

// ErrFinal is matched by the error of a call that would fail however often it was retried.
var ErrFinal = errors.New("a retry cannot succeed")

type finalError struct{ error }

func (finalError) Is(target error) bool { return target == ErrFinal }
func (e finalError) Unwrap() error      { return e.error }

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
	waited     time.Duration

	answer  string // see [Tape.Grading]
	masking Masking
	// rerun is set if recording needs a second run of the trial, and reran once it has had it.
	rerun, reran bool
	// hostsClashed reports that two hosts wanted one recording.
	hostsClashed bool
}

// A use is what a file's calls are for.
type use int

const (
	forCase   use = iota
	forSetup      // a request has one recording, however often it is made
	forNoCase     // there is no file, and no model call is served
)

// A caseFile is the file of one case, which the tapes of its trials share.
type caseFile struct {
	store  *Store
	folder *golden.Folder
	id     string
	// formerID names the file to read if the case has none under id.
	formerID string
	use      use
	mode     Mode
	// Masks masks this case's secrets. Other code uses it before it stores or shows
	// the case's text.
	Masks *mask.Masker
	// original is set in a file of mutants. It is the tape of the undamaged output.
	original *Tape
	// early is the file, if it was read before the case began.
	early *golden.File

	mu    sync.Mutex
	tapes []*Tape
	file  *golden.File // nil until it is loaded
	err   error        // why no call can be served: an unreadable file, or errClosed
	index
	changed bool
	// withheldTools reports that the judge was not shown some tool calls; see [Tape.WatchTools].
	withheldTools bool
	planned       map[identity]bool
	awaitJudge    map[int]bool // the trials that ended, and left the judge's request to a batch
	log           Log
	asking        map[identity]*sync.Mutex // one lock for each request to a model
}

// A call is a request with its reply, and what this run knows of it.
type call struct {
	*golden.Call
	caller  *cost.Caller // set when the call is requested in this run
	model   string       // for its price
	toModel bool         // false for other HTTP traffic that the suite records

	// These are set only while the call is being served, as requests can be large. The bytes of request are then reused.
	request []byte
	former  func() []formerKey
	hidden  []string // what redact masks in the request, sorted

	attachedTokens int // an estimate for the files that the request holds only as digests

	inBatch bool   // it has no recording, and is in the batch's requests
	givenUp bool   // it is not in them, as its replies have used up the retries
	leftOut string // why it is not in them, if it is the judge's

	original *golden.Reply // the unmasked reply, in the run that made the call or if it could be restored
	used     bool          // asked for in this run
	fresh    bool          // answered live in this run
	added    bool          // fresh, and for a request that the file did not have
	replaced bool          // another call has its place in the file
}

func newCall(by *cost.Caller, model string) *call {
	return &call{Call: &golden.Call{By: by.Name}, caller: by, model: model}
}

// given returns the reply to hand to the caller: the original if there is one, or
// else the stored one.
func (c *call) given() golden.Reply {
	if c.original != nil {
		return *c.original
	}
	return c.Reply
}

// Trial returns a new tape for the case's nth trial, from 0. Closing any tape of a
// case closes them all.
func (cf *caseFile) Trial(n int) *Tape {
	t := &Tape{caseFile: cf, trial: n}
	cf.locked(func() { cf.tapes = append(cf.tapes, t) })
	return t
}

// Formerly gives another id that the case's file may have. Recording renames such a file.
// Call it before the tape is used.
func (t *Tape) Formerly(id string) { t.formerID = id }

// A Log says how a case's calls went.
type Log struct {
	Usage cost.Ledger
	// Missed lists the requests that had no recording to replay.
	Missed []cost.Planned
	// Changes holds the diffs of those that had changed.
	Changes []string
	// Stopped reports that a request went unanswered because the run was stopped.
	Stopped bool
	// WantsUpdate reports that recording would mend something other than a miss.
	WantsUpdate bool
}

func (cf *caseFile) name() string { return cf.folder.Label(cf.id) }

// load reads the file, once. cf.mu must be held.
func (cf *caseFile) load() {
	if cf.file != nil {
		return
	}
	if cf.mode == Live || cf.use == forNoCase || cf.err != nil {
		cf.file = cf.folder.New(cf.id)
		return
	}
	f, err := cf.read()
	if err != nil {
		cf.file, cf.err, cf.log.WantsUpdate = cf.folder.New(cf.id), err, errors.Is(err, golden.ErrConflict)
		return
	}
	cf.file, cf.changed, cf.index = f, f.Mended, newIndex(f.Calls)
}

func (cf *caseFile) read() (*golden.File, error) {
	if cf.early != nil {
		return cf.early, nil
	}
	f, err := cf.folder.Read(cf.id, cf.mode.Records())
	if err == nil && f.Calls == nil && cf.formerID != "" {
		return cf.folder.Read(cf.formerID, cf.mode.Records())
	}
	return f, err
}

func (cf *caseFile) locked(f func()) {
	cf.mu.Lock()
	defer cf.mu.Unlock()
	f()
}

// Wake resets the time that [Tape.Idle] measures from.
func (t *Tape) Wake() { t.locked(func() { t.lastActive = time.Now() }) }

// Idle returns how long the case has gone without a model call.
func (t *Tape) Idle() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.inFlight > 0 {
		return 0
	}
	return time.Since(t.lastActive)
}

// busy keeps the case from being idle until done is called.
func (t *Tape) busy() (done func()) {
	t.locked(func() { t.inFlight++ })
	return func() { t.locked(func() { t.inFlight, t.lastActive = t.inFlight-1, time.Now() }) }
}

// Wait runs wait, whose time counts neither as the app's latency nor as a hang.
func (t *Tape) Wait(wait func()) {
	defer t.busy()()
	start := time.Now()
	wait()
	t.locked(func() { t.waited += time.Since(start) })
}

// Missed reports whether a request had no recording to replay.
func (t *Tape) Missed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.missed
}

// ResetForRerun resets the tape and reports true if the trial must run again for its
// recording to be right: it needed the original of a masked reply, or took one host's
// reply for another's. A trial is repeated at most once.
func (t *Tape) ResetForRerun() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.rerun || t.reran || t.mode != Update {
		return false
	}
	t.app, t.masking, t.reran = appCalls{}, Unmasked, true
	for _, c := range t.calls {
		c.used = c.used && c.Trial != t.trial
	}
	t.returnBorrowed(t.trial)
	return true
}
