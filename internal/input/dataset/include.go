package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
)

type includeKey struct {
	path   string
	asText bool
}

// included is the content of a file, which every case that includes it shares.
type included struct {
	node        strict.Node
	size, bytes int
}

// An includer implements [strict.Includer] for one decoder, and limits how far
// includes can expand. Each case may include one value per byte of its included
// files. Any excess counts toward a single limit for the whole dataset.
type includer struct {
	*file
	counted map[string]bool // the files that this case has included
	credit  int
}

func (f *file) includer() *includer { return &includer{file: f, counted: map[string]bool{}} }

// nextCase resets the allowance for a new case.
func (in *includer) nextCase() {
	clear(in.counted)
	in.credit = strict.RepeatsPerValue
}

func (in *includer) include(from, ref string, asText bool) (strict.Node, string, error) {
	if filepath.IsAbs(ref) {
		return strict.Node{}, "", fmt.Errorf("%q works on one machine only; give the path from this file's folder", ref)
	}
	dir := in.folderOf(from)
	key := includeKey{filepath.Join(dir, strings.ReplaceAll(ref, `\`, "/")), asText}
	name := display(in.root, key.path)
	in.uses.add(key.path, asText)
	in.included.Store(true)
	content, err := in.content(key, name, dir)
	if err != nil {
		return strict.Node{}, name, err
	}
	if !in.counted[key.path] {
		in.counted[key.path], in.credit = true, in.credit+content.bytes
	}
	covered := min(in.credit, content.size)
	if in.credit -= covered; covered < content.size && in.fannedOut.Add(int64(content.size-covered)) > strict.FreeRepeats {
		return strict.Node{}, name, errors.New("includes expand to more than 250,000 values beyond what their files hold; include a file less often in one case")
	}
	return content.node, name, nil
}

// folderOf returns the folder of the file that errors call name.
func (l *loader) folderOf(name string) string {
	dir := filepath.Dir(filepath.FromSlash(name))
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(l.root, dir)
}

// content reads each file once, however many cases include it.
func (l *loader) content(key includeKey, name, dir string) (included, error) {
	l.mu.Lock()
	get, ok := l.includes[key]
	if !ok {
		get = sync.OnceValues(func() (included, error) { return readIncluded(key, name, dir, l.root) })
		l.includes[key] = get
	}
	l.mu.Unlock()
	return get()
}

func readIncluded(key includeKey, name, dir, root string) (included, error) {
	if !inProject(root, dir, key.path) {
		return included{}, fmt.Errorf("%s is hidden or outside the project; copy it beside the dataset", name)
	}
	data, err := read(key.path, name)
	if err != nil {
		return included{}, err
	}
	parse := strict.Parse
	if key.asText {
		parse = strict.ParseText
	}
	n, err := parse(name, data)
	if err == nil && n.Kind == strict.List && len(n.Items) == 0 && n.Line == 0 { // an explicit [] has a line number, and is allowed
		err = fmt.Errorf("%s is empty; fill it in, or write [] in it if nothing is meant", name)
	}
	return included{n, n.Size(), len(data)}, err
}

// inProject reports whether a file in dir may refer to path. What it refers to is sent
// to a provider and committed in recordings, so it must come from the project.
func inProject(root, dir, path string) bool {
	return within(dir, path) || within(root, path) || within(disk.Repository(dir), path)
}

// within reports whether path is below dir, and not under a name that starts with a dot.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && !strings.Contains("/"+filepath.ToSlash(rel), "/.")
}
