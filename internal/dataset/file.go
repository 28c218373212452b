package dataset

import (
	"bytes"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/doc"
)

// formats maps each extension to the reader of such files.
var formats = map[string]func(*file, []byte) []error{
	".yaml":   (*file).yaml,
	".yml":    (*file).yaml,
	".json":   (*file).json,
	".jsonl":  (*file).jsonLines,
	".ndjson": (*file).jsonLines,
	".md":     (*file).markdown,
}

// A file is a case file that is being read into a set.
type file struct {
	name  string
	dir   string
	types types
	set   *Set
}

func (f *file) load(path string) []error {
	pos := doc.Pos{File: f.name}
	format := formats[strings.ToLower(filepath.Ext(path))]
	if format == nil {
		return []error{pos.Errorf("not a case file; they end in %s", extensions())}
	}
	data, err := read(path, f.name)
	if err != nil {
		return []error{err}
	}
	before := len(f.set.Cases)
	errs := format(f, data)
	if len(errs) == 0 && len(f.set.Cases) == before {
		return []error{pos.Errorf("it has no cases; add one, or remove the file")}
	}
	return errs
}

func (f *file) yaml(data []byte) []error {
	docs, err := doc.ParseYAML(f.name, data)
	if err != nil {
		return []error{err}
	}
	return f.documents(docs...)
}

func (f *file) json(data []byte) []error {
	root, err := new(doc.JSONParser).Parse(doc.Pos{File: f.name}, data)
	if err != nil {
		return []error{err}
	}
	return f.documents(root)
}

// jsonLines reads a case from each line, a share of the lines on each core.
func (f *file) jsonLines(data []byte) []error {
	type line struct {
		number int
		data   []byte
	}
	var lines []line
	number := 0
	for data := range bytes.Lines(data) {
		if number++; len(bytes.TrimSpace(data)) > 0 {
			lines = append(lines, line{number, data})
		}
	}
	cases := make([]Case, len(lines))
	workers := min(runtime.GOMAXPROCS(0), len(lines)/256+1)
	errs := make([][]error, workers)
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			d, parser := f.decoder(), new(doc.JSONParser)
			for i := w * len(lines) / workers; i < (w+1)*len(lines)/workers; i++ {
				if n, err := parser.Parse(doc.Pos{File: f.name, Line: lines[i].number}, lines[i].data); err != nil {
					d.Add(err)
				} else {
					cases[i] = decodeCase(d, &n)
				}
			}
			errs[w] = d.Errors()
		})
	}
	wg.Wait()
	if f.set.Cases == nil {
		f.set.Cases = cases
	} else {
		f.set.Cases = append(f.set.Cases, cases...)
	}
	return slices.Concat(errs...)
}

func (f *file) decoder() *doc.Decoder {
	d := doc.NewDecoder(f.name)
	doc.Hook(d, func(n *doc.Node) eval.Evaluator { return f.evaluator(d, n) })
	return d
}

func decodeCase(d *doc.Decoder, n *doc.Node) Case {
	c := Case{Pos: d.Pos(n)}
	if n.Kind != doc.Map {
		d.Errorf(n, "want a case, which is a mapping with an id, not %s", n.Kind)
	} else {
		d.Decode(n, &c.Case)
	}
	return c
}
