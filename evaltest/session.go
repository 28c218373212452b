package evaltest

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/publish"
	"example.com/assay/internal/settings"
)

// A session is one run of a test binary.
type session struct {
	dir string // the package's folder, kept in case a test changes to another
	pkg string
	// failsTests is set if Main cannot be sure that its exit code is used. A failing
	// suite then fails its test directly.
	failsTests bool

	calls replay.Shared
	setup setups

	once sync.Once
	file *publish.Folder
	err  error

	batchOnce sync.Once
	batchErr  error

	mu     sync.Mutex
	claims []*claim
}

// A claim is a suite's name, the test that owns it, and its worst result.
type claim struct {
	name   string
	test   *testing.T
	runs   int
	suite  *plan.Suite // nil if it did not load
	result *report.Suite
}

// begin claims a suite's name for t, and returns the spool for its cases' results.
func (s *session) begin(t *testing.T, name string, run settings.Run) (*spool.File, error) {
	if err := s.claim(t, name); err != nil {
		return nil, err
	}
	file, err := s.open(run)
	if err != nil {
		return nil, err
	}
	s.batchOnce.Do(func() { s.calls.Batch, s.batchErr = openBatch(run.Batch, s.dir, "") })
	return file.Spool, s.batchErr
}

// openBatch opens files for the package in dir, or for one of its tests. A relative path starts from the module's
// root, so that every package agrees on it.
func openBatch(files batch.Files, dir, test string) (*batch.Batch, error) {
	for _, path := range []*string{&files.Requests, &files.Replies} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(disk.Module(dir), *path)
		}
	}
	return batch.Open(files, "./"+disk.InRepository(dir)+" "+test)
}

func (s *session) claim(t *testing.T, name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.find(name)
	if c == nil {
		s.claims = append(s.claims, &claim{name: name, test: t, runs: 1})
		return nil
	}
	if c.test == t || c.test.Name() != t.Name() {
		return fmt.Errorf("%s already runs a suite named %q, and they would share recordings; give each its own Suite.Name", c.test.Name(), c.name)
	}
	c.test, c.runs = t, c.runs+1 // a repetition, under -count or -cpu
	return nil
}

func (s *session) find(name string) *claim {
	key := naming.FileKey(name)
	if i := slices.IndexFunc(s.claims, func(c *claim) bool { return naming.FileKey(c.name) == key }); i >= 0 {
		return s.claims[i]
	}
	return nil
}

// end stores a result, if it is the worst so far for its suite.
func (s *session) end(suite *plan.Suite, result *report.Suite) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.find(result.Name)
	if c.result == nil || len(c.result.Problems) == 0 && (len(result.Problems) > 0 || result.Worse(c.result)) {
		c.suite, c.result = suite, result
	}
}
