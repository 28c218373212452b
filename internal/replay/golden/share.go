package golden

import (
	"cmp"
	"errors"
	"iter"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/parallel"
	"example.com/assay/internal/base/strict"
)

// Share moves the text that repeats in the files written since the last call to shared
// files. It changes no other recording, so that a branch touches only its own cases.
//
// With sweep, it then deletes the shared files that nothing refers to. That is not
// safe while another process writes to the folder.
func (d *Folder) Share(sweep bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	removeAbandoned(d.dir)
	removeAbandoned(filepath.Join(d.dir, sharedDir))
	stored, err := list(filepath.Join(d.dir, sharedDir), sharedSuffix)
	if err != nil || len(d.written) == 0 && (!sweep || stored == nil) {
		return err
	}
	names, err := list(d.dir, Suffix)
	if err != nil {
		return err
	}
	var written, sample []string
	for _, name := range names {
		if d.written[name] {
			written = append(written, name)
		} else if len(sample) < sampleSize && len(d.written) > 0 {
			sample = append(sample, name) // so that a suite that grows by a case at a time shares its text too
		}
	}
	clear(d.written)

	r := newRepeats()
	if stored != nil {
		err = d.each(names, func(_ string, data []byte) error {
			for _, m := range sharedReference.FindAllSubmatch(data, -1) {
				r.keep(string(m[1]), d.sharedText)
			}
			return nil
		})
	}
	if err == nil {
		err = errors.Join(d.each(append(sample, written...), r.countFile), d.each(written, func(name string, data []byte) error {
			return d.shareFile(name, data, r)
		}))
	}
	for _, file := range stored {
		if name := strings.TrimSuffix(file, sharedSuffix); err == nil && sweep && sharedName.MatchString(name) && !r.inUse(name) {
			err = d.removeShared(name)
		}
	}
	return err
}

// each calls use with the text of each file, on every core.
func (d *Folder) each(names []string, use func(name string, data []byte) error) error {
	return errors.Join(parallel.Split(len(names), 1, func(from, to int) []error {
		for _, name := range names[from:to] {
			var err error
			if readErr := withText(filepath.Join(d.dir, name), func(data []byte) { err = use(name, data) }); cmp.Or(readErr, err) != nil {
				return []error{readErr, err}
			}
		}
		return nil
	})...)
}

// shareable yields the values of a file that can have shared text in them, and
// whether each is a reply's. A file that cannot be read has none.
func shareable(f *storedFile) iter.Seq2[*jsontext.Value, bool] {
	return func(yield func(*jsontext.Value, bool) bool) {
		if f == nil || f.Version != version {
			return
		}
		for _, c := range f.Calls {
			if !yield(&c.Request, false) || c.Reply.Parts != nil && !yield(&c.Reply.Parts, true) {
				return
			}
		}
	}
}

func (d *Folder) shareFile(name string, data []byte, r *repeats) (err error) {
	f, _ := parse(strict.Pos{}, data)
	changed := false
	store := func(text *strict.Node) (name string) {
		name, changed = nameOf(text), true
		// The text is written first, so that a kill cannot leave a reference to nothing.
		err = errors.Join(err, r.storeOnce(name, func() error { return writeJSON(d.sharedPath(name), jsontext.Value(text.JSON())) }))
		return name
	}
	for value := range shareable(f) {
		tree := parseTree(*value)
		r.share(r.measure(&tree), store)
		*value = tree.JSON()
	}
	if !changed || err != nil {
		return err
	}
	return writeJSON(filepath.Join(d.dir, name), f)
}
