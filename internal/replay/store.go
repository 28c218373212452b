// Package replay records model calls and replays them.
//
// A [Store] holds one suite's recordings, with a file for each case. A [Tape] records and
// replays one trial of a case. A tape wraps an llm.Model and an http.RoundTripper, so
// neither evaluators nor the app under test know that it is there.
package replay

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
	"time"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/throttle"
)

// Shared is what the suites of one process share. Its zero value is ready to use.
type Shared struct {
	// Meter holds what they have spent.
	Meter cost.Meter
	// Batch, if set, is the one that their stores use.
	Batch *batch.Batch

	mu      sync.Mutex
	folders map[folderKey]*golden.Folder
	// setups holds the tapes of set-up calls, which are saved before any case that may rest on them.
	setups []*Tape
	// served holds the files that have answered the app. Under -count, an app with a cache
	// does not call its model again.
	served map[fileKey]bool
	// asserted holds the names of the tests that have graded an answer of their own.
	asserted []string
}

func (s *Shared) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

type folderKey struct{ root, name string }

// folder returns the same value for each run of a suite, as it remembers what was written.
func (p Place) folder(suffix string) *golden.Folder {
	if p.Variant != "" {
		suffix = variantSuffix + naming.Portable(p.Variant) + suffix
	}
	key := folderKey{p.Root, suffix}
	if p.Suite != "" { // the package's own set-up calls have no suite
		key.name = naming.Portable(p.Suite) + suffix
	}
	p.Shared.mu.Lock()
	defer p.Shared.mu.Unlock()
	if p.Shared.folders[key] == nil {
		set(&p.Shared.folders, key, golden.Open(key.root, key.name))
	}
	return p.Shared.folders[key]
}

// These are added to a suite's name, for the folders of its other recordings.
// [naming.Portable] replaces +, so they cannot clash with another suite.
const (
	mutantsSuffix = "+mutants"
	setupSuffix   = "+setup"
	assertSuffix  = "+assert"
	variantSuffix = "+variant-"
)

// A Place says where a suite's recordings are, and whose they are.
type Place struct {
	Shared *Shared
	Root   string // the package's folder
	Suite  string
	// Variant is empty for the first variant, which has the suite's own folder.
	Variant string
	// Dataset tells apart two datasets that give their suites the same name.
	Dataset string
}

// A Store holds the recordings of one run of a suite.
type Store struct {
	Place
	Mode Mode
	// Record lists what is recorded beside model calls, each as HOST or HOST/PATH.
	Record []string
	// MaxCalls limits the app's calls in a trial. HangLimit is how long the app may go
	// without progress. For each, 0 is no limit.
	MaxCalls  int
	HangLimit time.Duration

	// Partial reports that only some cases are run, as in a shard or under a filter.
	Partial bool
	// KeepStale keeps the recorded calls that others have replaced.
	KeepStale bool
	// InProcess reports that the app is Go code, whose requests carry the tape's context.
	InProcess bool

	// Judgments is what the suite's variants share, or nil.
	Judgments *Judgments

	// Live limits and prices live calls. Transport sends the app's live HTTP requests.
	Live      *throttle.Gate
	Transport http.RoundTripper
	Masks     mask.Rules
	// Batch, if set, takes the judge's missing requests or has replies to them.
	Batch *batch.Batch

	once           sync.Once
	cases          *golden.Folder
	setup, between *Tape
	ahead          ahead

	mu      sync.Mutex
	summary Summary
}

func (s *Store) init() {
	s.once.Do(func() {
		s.Shared = cmp.Or(s.Shared, new(Shared))
		s.cases = s.folder("")
		s.setup = s.newTape(s.folder(setupSuffix), "start", forSetup)
		s.between = s.newTape(s.cases, "", forNoCase)
	})
}

// Tape returns the tape of the first trial of the case with the given id. Its
// file is read on the first call, unless [Store.ReadAhead] has read it.
func (s *Store) Tape(id string) *Tape {
	s.init()
	t := s.newTape(s.cases, id, forCase)
	t.early = s.ahead.take(id)
	return t
}

// SetupTape returns a tape for calls outside any case, such as embedding a corpus.
func (s *Store) SetupTape(name string) *Tape {
	s.init()
	return s.newTape(s.folder(setupSuffix), name, forSetup)
}

// AssertTape returns the tape for the answers that an ordinary test grades. No suite prunes its folder.
func (s *Store) AssertTape(test string) *Tape {
	s.init()
	s.Shared.locked(func() { s.Shared.asserted = append(s.Shared.asserted, test) })
	return s.newTape(s.folder(assertSuffix), test, forCase)
}

// UnusedAsserts returns the paths of the recordings in root whose test has not asked for its [Store.AssertTape].
func (s *Shared) UnusedAsserts(root string) (paths []string, err error) {
	var tests []string
	s.locked(func() { tests = s.asserted })
	folder := Place{Shared: s, Root: root}.folder(assertSuffix)
	files, err := folder.Others(tests)
	for _, f := range files {
		paths = append(paths, folder.Label(f.Case))
	}
	return paths, err
}

func (s *Store) newTape(folder *golden.Folder, id string, use use) *Tape {
	t := (&caseFile{store: s, folder: folder, id: id, use: use, mode: s.Mode, Masks: s.Masks.ForCase()}).Trial(0)
	if use == forSetup && s.Mode == Refresh && s.Partial {
		t.mode = Update // the recordings of the other cases rest on these replies
	}
	if use == forSetup && s.Mode.Records() {
		s.Shared.locked(func() { s.Shared.setups = append(s.Shared.setups, t) })
	}
	return t
}

// Setup returns the tape for the calls that the suite's programs make as they
// start. Each request is paid for once, however many copies make it.
func (t *Tape) Setup() *Tape {
	t.store.init()
	return t.store.setup
}

// Between returns the tape for an app that has no case. It refuses model calls.
func (t *Tape) Between() *Tape { return t.store.noCase() }

func (s *Store) noCase() *Tape {
	s.init()
	return s.between
}

// RecordedHosts returns the hosts that some of the suite's recordings were made from.
func (t *Tape) RecordedHosts() (hosts []string) {
	for _, c := range slices.Concat(t.Setup().folder.Sample(), t.store.cases.Sample()) {
		hosts = append(hosts, c.Host)
	}
	return text.Distinct(hosts)
}

// Mode returns the run's mode.
func (t *Tape) Mode() Mode { return t.store.Mode }

// HangLimit returns how long an app may go without a sign of progress, or 0 for no limit.
func (t *Tape) HangLimit() time.Duration { return t.store.HangLimit }
