package dataset

import (
	"example.com/assay/internal/base/strict"
)

// runSize is how much of a long list of cases is decoded at a time.
const runSize = 1 << 20

// inRuns reads a file with a long list of cases a run at a time, and any other file whole.
func inRuns(cut func(data []byte, key string, size int) *strict.Long, whole func(*file, []byte)) func(*file, []byte) {
	return func(f *file, data []byte) {
		var long *strict.Long
		if f.source == nil || f.source.Rows == "" {
			long = cut(data, "cases", runSize)
		}
		if long == nil {
			whole(f, data)
			return
		}
		defer long.Close()
		if f.runs(long) {
			return
		}
		f.set, f.errs = Set{}, nil
		if data, err := long.Text(); f.ok(strict.FileError(f.name, err)) {
			whole(f, data)
		}
	}
}

// runs reports whether each of the file's runs could be parsed by itself.
func (f *file) runs(long *strict.Long) (ok bool) {
	f.documents(func(yield func(strict.Node) bool) {
		var doc strict.Node
		for doc, ok = range long.Documents() {
			first := len(f.set.Cases)
			if !ok || !yield(doc) {
				return
			}
			f.unload(first)
		}
	})
	return ok
}
