package evaltest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/assay/internal/report"
	"example.com/assay/internal/runner"
)

// open starts the report, the first time that it is called.
func (s *session) open() (*report.File, error) {
	s.once.Do(func() {
		local := filepath.Join(s.dir, ".assay")
		stampErr := defeatCache(local)
		if mode, _ := runner.Mode(flagMode()); mode.Offline() {
			// In a read-only package a replay may be cached, which does no harm:
			// every input is read inside a test, where the cache sees it.
			stampErr = nil
		}
		s.file, s.err = report.Begin(cmp.Or(s.outDir(), local))
		if s.err = cmp.Or(s.err, stampErr); s.err != nil {
			s.err = fmt.Errorf("%w; make the package's folder writable or, to replay, set ASSAY_OUT", s.err)
		}
	})
	return s.file, s.err
}

// defeatCache keeps go test from serving this run from its cache, which cannot
// see a live provider or a deleted report. Go does not cache a run that opened
// a file in the module whose date is too recent.
func defeatCache(dir string) error {
	stamp := filepath.Join(dir, "stamp")
	ahead := time.Now().AddDate(1, 0, 0)
	return errors.Join(
		report.MakeDir(dir),
		os.WriteFile(stamp, []byte("Its date keeps go test from caching eval runs.\n"), 0o666),
		os.Chtimes(stamp, ahead, ahead))
}

// outDir returns this package's folder in ASSAY_OUT, or "". A relative path
// starts from the module's root, so that every package agrees on it.
func (s *session) outDir() string {
	out := os.Getenv("ASSAY_OUT")
	if out == "" {
		return ""
	}
	if !filepath.IsAbs(out) {
		out = filepath.Join(moduleRoot(s.dir), out)
	}
	return filepath.Join(out, strings.NewReplacer("_", "__", "/", "_").Replace(cmp.Or(s.pkg, filepath.Base(s.dir))))
}

func moduleRoot(start string) string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return start
}

func (s *session) display(path string) string {
	if rel, err := filepath.Rel(s.dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
