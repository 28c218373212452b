// Package publish puts a run's reports where people and CI systems look for them.
package publish

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
)

const stem = "evaluation"

// A Folder is where the reports of one run are written.
type Folder struct {
	// Spool holds the run's cases until the end.
	Spool *spool.File
	// Path is the path of the JSON report.
	Path string

	paths   []string // every JSON file to write: evaluation.json and, for a shard, its own file
	formats []render.Format
}

// Begin replaces the reports in dir with one whose verdict is incomplete, so that
// a run that dies cannot leave a passing report behind. A shard also gets its own
// file, so that several can share a folder. formats is the value of ASSAY_REPORT.
func Begin(dir string, shard *report.Shard, formats string) (*Folder, error) {
	f := newFolder(dir, shard)
	if err := f.clear(); err != nil {
		return nil, err
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(formats, ",", " ")) {
		format, err := render.FormatNamed(name)
		if err != nil {
			return nil, fmt.Errorf("ASSAY_REPORT: %w", err)
		}
		f.formats = append(f.formats, format)
	}
	var err error
	f.Spool, err = spool.New(dir) // not in the system's temporary folder, which may be held in memory
	return f, err
}

// Retire invalidates the old reports in dir as [Begin] does, but only if there are any.
func Retire(dir string, shard *report.Shard) error {
	f := newFolder(dir, shard)
	if _, err := os.Stat(f.paths[0]); err != nil {
		return nil
	}
	return f.clear()
}

func newFolder(dir string, shard *report.Shard) *Folder {
	f := &Folder{paths: []string{filepath.Join(dir, stem+".json")}}
	if shard != nil {
		f.paths = append(f.paths, filepath.Join(dir, fmt.Sprintf("shard-%d-of-%d.json", shard.Index, shard.Count)))
	}
	f.Path = f.paths[len(f.paths)-1]
	return f
}

func (f *Folder) clear() error {
	if err := f.Write(report.Unfinished()); err != nil {
		return err
	}
	for _, format := range render.Formats() {
		if err := disk.Remove(f.pathOf(format)); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) pathOf(format render.Format) string {
	return strings.TrimSuffix(f.Path, ".json") + format.Ext
}

// Write stores r. The JSON goes last, so that it says pass only if all else was written.
func (f *Folder) Write(r *report.Report) error {
	for _, format := range f.formats {
		if err := disk.Write(f.pathOf(format), func(w io.Writer) error { return format.Write(w, r) }); err != nil {
			return err
		}
	}
	for _, path := range f.paths {
		if err := disk.Write(path, r.WriteJSON); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the spool.
func (f *Folder) Close() error { return f.Spool.Close() }

// MakeDir makes a folder that git ignores.
func MakeDir(dir string) error {
	path := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return disk.WriteBytes(path, []byte("*\n"))
}
