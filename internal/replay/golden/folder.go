package golden

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
)

// A Folder holds the recordings of one suite. It is safe for concurrent use, if
// each case's file has one user at a time.
type Folder struct {
	dir   string
	label string // dir as errors show it

	mu      sync.Mutex
	written map[string]bool // the names of the files written since the last [Folder.Share]

	sharedMu sync.Mutex
	shared   map[string][]strict.Node // the shared texts read so far, by name
}

// Open returns the folder golden/name below root, which need not exist.
func Open(root, name string) *Folder {
	return &Folder{dir: filepath.Join(root, "golden", name), label: path.Join("golden", name), written: map[string]bool{}, shared: map[string][]strict.Node{}}
}

// Name returns the name of a case's file.
func Name(id string) string { return naming.Portable(id) + Suffix }

// Label returns the path of a case's file, from the root.
func (d *Folder) Label(id string) string { return d.label + "/" + Name(id) }

// Remove deletes a case's file.
func (d *Folder) Remove(id string) error { return disk.Remove(filepath.Join(d.dir, Name(id))) }

// Others returns the recordings of cases that are not in ids. It leaves out any
// file that it cannot read as one.
func (d *Folder) Others(ids []string) (others []*File, err error) {
	current := make(map[string]string, len(ids))
	for _, id := range ids {
		name := Name(id)
		current[naming.Fold(name)] = name
	}
	names, err := list(d.dir, Suffix)
	for _, name := range names {
		twin, ok := current[naming.Fold(name)]
		if name == twin || ok && disk.SameFile(filepath.Join(d.dir, name), filepath.Join(d.dir, twin)) {
			continue
		}
		if f, unreadable := d.readFile(name, true); unreadable == nil && Name(f.Case) == name {
			others = append(others, f)
		}
	}
	return others, err
}

// sampleSize is how many files stand for a whole folder.
const sampleSize = 20

// Sample returns the calls of the folder's first few readable recordings.
func (d *Folder) Sample() (calls []*Call) {
	names, _ := list(d.dir, Suffix)
	for _, name := range names[:min(len(names), sampleSize)] {
		if f, err := d.readFile(name, false); err == nil {
			calls = append(calls, f.Calls...)
		}
	}
	return calls
}

// list returns the sorted names in dir that end in suffix.
func list(dir, suffix string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// removeAbandoned deletes the temporary files that killed runs have left in dir. A
// recent one may belong to a run that is still going.
func removeAbandoned(dir string) {
	names, _ := list(dir, filepath.Ext(disk.TempPattern))
	for _, name := range names {
		path := filepath.Join(dir, name)
		temp, _ := filepath.Match(disk.TempPattern, name)
		if info, err := os.Stat(path); temp && err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(path)
		}
	}
}
