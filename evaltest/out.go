package evaltest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/report/publish"
	"example.com/assay/internal/settings"
)

// open creates the report's folder on the first call, and returns the same one after that.
func (s *session) open(run settings.Run) (*publish.Folder, error) {
	s.once.Do(func() {
		local := filepath.Join(s.dir, ".assay")
		stampErr := defeatCache(local)
		if run.Mode.Offline() {
			// The stamp cannot be written in a read-only package, but a cached replay is
			// harmless: every input is read inside a test, where the cache tracks it.
			stampErr = nil
		}
		s.file, s.err = publish.Begin(cmp.Or(s.outDir(run.Out), local), run.Shard, run.Formats)
		s.err = cmp.Or(s.err, stampErr)
		if _, unwritable := errors.AsType[syscall.Errno](s.err); unwritable {
			s.err = fmt.Errorf("%w; make the package's folder writable or, to replay, set ASSAY_OUT", s.err)
		}
	})
	return s.file, s.err
}

// retireReport marks the last run's report as out of date, in case a test is skipped or fails before it calls Run.
func (s *session) retireReport() error {
	if slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.list") }) {
		return nil
	}
	run := runSettings()
	err := publish.Retire(cmp.Or(s.outDir(run.Out), filepath.Join(s.dir, ".assay")), run.Shard)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return nil // ordinary tests may run in a read-only package, and a suite there fails by itself
	}
	return err
}

// defeatCache keeps go test from caching this run, as its cache cannot see a live
// provider or a deleted report. Go does not cache a run that opened a recently
// modified file in the module, so this writes one dated in the future.
func defeatCache(dir string) error {
	stamp := filepath.Join(dir, "stamp")
	ahead := time.Now().AddDate(1, 0, 0)
	return errors.Join(
		publish.MakeDir(dir),
		os.WriteFile(stamp, []byte("Its date keeps go test from caching eval runs.\n"), 0o666),
		os.Chtimes(stamp, ahead, ahead))
}

// outDir returns this package's folder in out, which is ASSAY_OUT, or "". A relative path
// starts from the module's root, so that every package agrees on it.
func (s *session) outDir(out string) string {
	if out == "" {
		return ""
	}
	if !filepath.IsAbs(out) {
		out = filepath.Join(disk.Module(s.dir), out)
	}
	return filepath.Join(out, strings.NewReplacer("_", "__", "/", "_").Replace(cmp.Or(s.pkg, filepath.Base(s.dir))))
}
