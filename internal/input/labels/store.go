package labels

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// version is the format version of the files in labels/, and of those that a reviewer saves.
const version = 1

type stored struct {
	Version int `json:"version" doc:"required"`
	Label
}

// Dir returns the folder of a suite's labels, relative to the package's folder.
func Dir(suite string) string { return path.Join("labels", naming.Portable(suite)) }

// fileName differs for each reviewer and output, so that git never has to merge two labels.
// A blind verdict has its own, so that second thoughts do not replace it.
func (l *Label) fileName() string {
	reviewer := naming.Fold(l.Reviewer)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %v", l.Case, l.Digest, reviewer, l.Sample))
	return fmt.Sprintf("%s.%s.%.5x.label.json", naming.Portable(l.Case), naming.Portable(wording.Clip(reviewer, 30)), sum)
}

// Load returns the labels of a suite in root, in the order of their files' names. It
// includes those on outputs that have since changed.
func Load(root, suite string) (list []Label, _ error) {
	entries, err := os.ReadDir(filepath.Join(root, Dir(suite)))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	errs := []error{strict.FileError(Dir(suite), err)}
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(path.Ext(name), ".json") && !strings.HasPrefix(name, "._") { // macOS adds those
			l, err := read(root, path.Join(Dir(suite), name))
			list, errs = append(list, l), append(errs, err)
		}
	}
	return list, strict.Join(errs)
}

// FailedElsewhere returns the digests of the outputs that people have failed in any suite in root, each
// with the folder of its label. It leaves mistakes for those suites to report.
func FailedElsewhere(root string) map[string]string {
	failed := map[string]string{}
	suites, _ := os.ReadDir(filepath.Join(root, "labels"))
	for _, suite := range suites {
		list, _ := Load(root, suite.Name())
		for _, l := range list {
			if l.Verdict == eval.Bad {
				failed[l.Digest] = Dir(suite.Name())
			}
		}
	}
	return failed
}

func read(root, name string) (Label, error) {
	var file stored
	if _, err := decode(filepath.Join(root, name), name, "version", &file); err != nil {
		return Label{}, err
	}
	return file.Label, strict.FileError(name, file.check())
}

// decode reads a JSON file into dst. name is the path that the user knows, and key is where the file has its version.
func decode(path, name, key string, dst any) (*strict.Node, error) {
	data, err := disk.ReadFile(path)
	if err != nil {
		return nil, strict.FileError(name, err)
	}
	pos := strict.Pos{File: name}
	n, err := new(strict.JSONParser).Parse(pos, data)
	if err != nil {
		return nil, err
	}
	var given int
	d := strict.NewDecoder(name)
	switch v := n.Get(key); {
	case v == nil:
		return nil, pos.Errorf("it has no %q, so it is not a file of Assay's labels", key)
	case d.Decode(v, &given) && given > version:
		return nil, pos.TooNew(given, version)
	}
	d.Decode(&n, dst)
	return &n, strict.Join(d.Errors())
}

// Store writes l for a suite in root, and returns its path from there. It replaces the
// reviewer's earlier label on that output, but keeps from it whatever l leaves out.
func Store(root, suite string, l Label) (string, error) {
	if err := l.check(); err != nil {
		return "", err
	}
	name := path.Join(Dir(suite), l.fileName())
	// One that cannot be read is replaced, which is how a conflict between a reviewer's branches is mended.
	if old, err := read(root, name); err == nil {
		if l.Verdict == "" {
			l.Verdict, l.Checks = old.Verdict, old.Checks
		}
		if old.Verdict == "" || old.Verdict == l.Verdict {
			l.Note = cmp.Or(l.Note, old.Note)
		}
		if l.Expected == "" {
			l.Expected, l.Replaces = old.Expected, old.Replaces
		}
	}
	data, err := json.Marshal(stored{version, l}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", err
	}
	return name, disk.WriteBytes(filepath.Join(root, name), append(data, '\n'))
}
