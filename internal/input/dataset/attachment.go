package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/attach"
)

// Attachments checks the files that a suite's cases attach. It reads each once,
// however many cases share it, and keeps none of their content.
type Attachments struct {
	root string

	mu    sync.Mutex
	files map[string]func() (attach.File, error) // by path
}

// NewAttachments returns the attachments of the suite in root.
func NewAttachments(root string) *Attachments {
	return &Attachments{root: root, files: map[string]func() (attach.File, error){}}
}

// Resolve gives each case's attachments their absolute paths and media types, and
// describes them in [Case.Attached]. A path that is still relative was given in Go, and
// starts from the suite's folder.
func (as *Attachments) Resolve(cases []*Case) error {
	var errs []error
	for _, c := range cases {
		c.Attachments = slices.Clone(c.Attachments) // a list given in Go is the user's
		var total int64
		for i, a := range c.Attachments {
			path := filepath.FromSlash(a.Path)
			if !filepath.IsAbs(path) {
				path = filepath.Join(as.root, path)
			}
			file, err := as.check(path, a.MediaType)
			if err != nil {
				errs = append(errs, c.Pos.Errorf("the attachment %q: %w", file.Path, err))
			}
			c.Attachments[i] = eval.Attachment{Path: path, MediaType: file.MediaType}
			c.Attached, total = append(c.Attached, file), total+int64(file.Bytes)
		}
		if total > attach.MaxBytes {
			errs = append(errs, c.Pos.Errorf("its attachments have %s; make them smaller, or split the case", attach.OverLimit(total)))
		}
	}
	return strict.Join(errs)
}

// check describes the file at path. declared is the media type that its case gives, if any.
func (as *Attachments) check(path, declared string) (attach.File, error) {
	as.mu.Lock()
	if as.files[path] == nil {
		as.files[path] = sync.OnceValues(func() (attach.File, error) { return as.describe(path) })
	}
	get := as.files[path]
	as.mu.Unlock()
	file, err := get()
	if err == nil && declared != "" && !strings.EqualFold(declared, file.MediaType) {
		err = fmt.Errorf("its content is %s, not %q; correct media_type, or leave it out", file.MediaType, declared)
	}
	return file, err
}

func (as *Attachments) describe(path string) (attach.File, error) {
	file := attach.File{Path: filepath.Base(path)}
	if rel, err := filepath.Rel(as.root, path); err == nil && isBelow(disk.Repository(as.root), path) {
		file.Path = filepath.ToSlash(rel)
	}
	data, mediaType, err := attach.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it does not exist" + nearby(path, "the folder of the case's file or, in Go, the package's"))
	}
	file.MediaType, file.Bytes, file.SHA256 = mediaType, len(data), attach.Digest(data)
	return file, err
}

// attachment decodes an entry of a case's attachments, and makes its path absolute.
// It checks the file at once, so that a mistake has the entry's own line.
func (l *loader) attachment(d *strict.Decoder, n *strict.Node) eval.Attachment {
	type plain eval.Attachment // which has no hook
	var a plain
	if !d.Decode(n, &a) {
		return eval.Attachment{}
	}
	path, err := l.attachedPath(d.Pos(n).File, a.Path)
	if err == nil {
		_, err = l.Attachments.check(path, a.MediaType)
	}
	if err != nil {
		d.Errorf(n, "the attachment %q: %w", a.Path, err)
	}
	return eval.Attachment{Path: path, MediaType: a.MediaType}
}

// attachedPath returns the file that ref names, in the file that errors call from.
func (l *loader) attachedPath(from, ref string) (string, error) {
	dir := l.folderOf(from)
	path := filepath.Join(dir, strings.ReplaceAll(ref, `\`, "/"))
	switch {
	case strings.Contains(ref, "://") || strings.HasPrefix(ref, "data:"):
		return "", errors.New("it is a URL; save the file beside the dataset, and give its path")
	case filepath.IsAbs(ref):
		return "", errors.New("it works on one machine only; give the path from this file's folder")
	case path != dir && !inProject(l.root, dir, path):
		return "", errors.New("it is hidden or outside the project; copy it beside the dataset")
	}
	return path, nil
}
