package golden

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
)

// Write replaces the file on disk, in the present format.
func (f *File) Write() error {
	f.expand()
	calls := slices.Clone(f.Calls)
	// This order does not depend on timing. Sorting by size keeps a conversation's turns in order.
	slices.SortFunc(calls, func(a, b *Call) int {
		return cmp.Or(cmp.Compare(a.By, b.By), cmp.Compare(a.request.size, b.request.size), cmp.Compare(a.Key, b.Key),
			cmp.Compare(a.Trial, b.Trial), cmp.Compare(a.Host, b.Host), cmp.Compare(a.Sample, b.Sample))
	})
	stored := &storedFile{
		Version: version, Case: f.Case, Datasets: Lines(strings.Join(f.Datasets, "\n")), JudgedWithoutTools: f.JudgedWithoutTools,
	}
	var earlier recent
	for _, c := range calls {
		s := &storedCall{Call: *c, Seal: c.Key + "-" + c.Reply.checksum(), Reply: c.Reply.store(), Outcome: c.Outcome}
		base, change := earlier.nearest(c.By, c.request.tree)
		if s.Request = change.JSON(); base != nil {
			s.Extends = base.Key
		}
		stored.Calls = append(stored.Calls, s)
		earlier.add(c)
	}
	d, name := f.folder, Name(f.Case)
	d.mu.Lock()
	d.written[name] = true
	d.mu.Unlock()
	return writeJSON(filepath.Join(d.dir, name), stored)
}

func writeJSON(path string, v any) error {
	data, err := json.Marshal(v, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return disk.WriteBytes(path, append(data, '\n'))
}
