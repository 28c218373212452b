package importer

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// runners are the programs that speak Assay's protocol on behalf of another tool's code.
//
//go:embed runners/*.mjs runners/*.py
var runners embed.FS

// companions are the files that go beside the dataset: programs and attachments. They
// share a folder whose name starts with _, so that it is not searched for cases.
type companions struct {
	dataset string            // its path, or "" if it goes to standard output
	files   map[string][]byte // by name
	named   map[string]string // the name given to each kind and content
	counts  map[string]int    // how many names each kind has used
}

var errNowhere = errors.New("it needs a file beside the dataset; name the dataset with -o")

func (c *companions) folder() string {
	return "_" + strings.TrimSuffix(filepath.Base(c.dataset), filepath.Ext(c.dataset))
}

// keep adds a file, and returns its path from the dataset's folder. Files of one name
// and different contents are numbered. A heading does not count as content.
func (c *companions) keep(name, heading string, content []byte) (string, error) {
	if c.dataset == "" {
		return "", errNowhere
	} else if c.files == nil {
		c.files, c.named, c.counts = map[string][]byte{}, map[string]string{}, map[string]int{}
	}
	ext := path.Ext(name)
	stem, identity := naming.Portable(strings.TrimSuffix(name, ext)), name+"\x00"+string(content)
	for c.named[identity] == "" {
		c.counts[name]++
		numbered := strings.ToLower(stem + ext)
		if c.counts[name] > 1 {
			numbered = strings.ToLower(fmt.Sprintf("%s-%d%s", stem, c.counts[name], ext))
		}
		if c.files[numbered] == nil {
			c.files[numbered], c.named[identity] = append([]byte(heading), content...), numbered
		}
	}
	return c.folder() + "/" + c.named[identity], nil
}

// runner adds one of the runners, and returns its path.
func (d *Dataset) runner(name string) (string, error) {
	content, _ := runners.ReadFile("runners/" + name)
	path, err := d.keep(name, "", content)
	if err == nil {
		d.note("the programs in %s need Node 20 or later; read them, and commit them with the dataset", d.folder())
	}
	return path, err
}

// attach adds a copy of an image or a PDF, and returns its path.
func (c *companions) attach(f file) (string, error) {
	content, err := disk.ReadBytes(string(f))
	if err != nil {
		return "", strict.FileError(string(f), err)
	}
	return c.keep(filepath.Base(string(f)), "", content)
}

// reach returns the path from the dataset's folder to a file that stays where it is.
func (c *companions) reach(f file) string {
	from, _ := filepath.Abs(filepath.Dir(c.dataset))
	to, _ := filepath.Abs(string(f))
	if relative, err := filepath.Rel(from, to); err == nil {
		to = relative
	}
	if strings.HasPrefix(to, "-") {
		to = "./" + to // not a flag
	}
	return filepath.ToSlash(to)
}

// WriteCompanions writes the programs and attachments that the dataset names. If one
// would replace a file that differs, it writes none.
func (c *companions) WriteCompanions() error {
	var missing []string
	dir := filepath.Join(filepath.Dir(c.dataset), c.folder())
	for _, name := range text.SortedKeys(c.files) {
		at := filepath.Join(dir, name)
		if _, err := os.Lstat(at); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, name)
		} else if there, _ := disk.ReadBytes(at); !bytes.Equal(there, c.files[name]) {
			return fmt.Errorf("%s exists already, and differs; remove it, or give the dataset another name", at)
		}
	}
	for _, name := range missing {
		if err := disk.WriteBytes(filepath.Join(dir, name), c.files[name]); err != nil {
			return err
		}
	}
	return nil
}
