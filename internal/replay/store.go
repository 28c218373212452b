// Package replay records model calls and replays them.
//
// A [Store] holds one suite's recordings, with a file for each case. A [Tape] records and
// replays one trial of a case. A tape wraps an llm.Model and an http.RoundTripper, so
// neither evaluators nor the app under test know that it is there.
package replay

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/throttle"
)

// A Store holds the recordings of one suite.
type Store struct {
	Root  string // the package's folder
	Suite string
	Mode  Mode

	// Live limits and prices live calls. Transport sends the app's live HTTP requests.
	Live      *throttle.Gate
	Transport http.RoundTripper
	Masks     mask.Rules
}

// Tape returns the tape of the first trial of the case with the given id. Its
// file is read on the first call.
func (s *Store) Tape(id string) *Tape {
	return (&caseFile{store: s, dir: dirOf(s.Suite), id: id, Masks: s.Masks.ForCase()}).Trial(0)
}

// dirOf returns the folder of a suite's recordings, relative to the package's folder.
func dirOf(suite string) string { return filepath.Join("golden", naming.Portable(suite)) }

// Prune deletes the recordings of cases that are not in ids, and returns their
// file names. It keeps files that it does not recognise as recordings, and those
// of cases that belong to another shard, for which owns is false.
func Prune(root, suite string, ids []string, owns func(id string) bool) (removed []string, err error) {
	dir := filepath.Join(root, dirOf(suite))
	_, mutantsErr := prune(dir+mutantsSuffix, ids, owns)
	removed, err = prune(dir, ids, owns)
	return removed, errors.Join(err, mutantsErr)
}

func prune(dir string, ids []string, owns func(string) bool) (removed []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	current := make(map[string]string, len(ids))
	for _, id := range ids {
		name := naming.Portable(id) + suffix
		current[naming.Fold(name)] = name
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		if abandoned(entry) {
			_ = os.Remove(path)
		}
		twin, ok := current[naming.Fold(name)]
		if !strings.HasSuffix(name, suffix) || name == twin || ok && disk.SameFile(path, filepath.Join(dir, twin)) {
			continue
		}
		if f, unreadable := readFile(path, name); unreadable == nil && naming.Portable(f.Case)+suffix == name && owns(f.Case) {
			err = errors.Join(err, disk.Remove(path))
			removed = append(removed, name)
		}
	}
	return removed, err
}

// abandoned reports whether entry is a temporary file left by a killed run. A
// recent one may belong to a run that is still going.
func abandoned(entry fs.DirEntry) bool {
	if temp, _ := filepath.Match(disk.TempPattern, entry.Name()); !temp {
		return false
	}
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > time.Minute
}
