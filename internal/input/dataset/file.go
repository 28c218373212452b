package dataset

import (
	"path/filepath"
	"slices"
	"sync/atomic"

	"example.com/assay/eval"
	"example.com/assay/internal/base/parallel"
	"example.com/assay/internal/base/strict"
)

// A format is a kind of case file.
type format struct {
	read   func(*file)
	headed bool // it can have a header
}

func formats() map[string]format {
	yaml, lines, table := format{parsed(inRuns(strict.CutYAML, (*file).yaml)), true}, format{(*file).jsonLines, false}, format{(*file).tables, false}
	return map[string]format{
		".yaml": yaml, ".yml": yaml,
		".json":  {parsed(inRuns(strict.CutJSON, (*file).json)), true},
		".md":    {parsed((*file).markdown), true},
		".jsonl": lines, ".ndjson": lines,
		".csv": table, ".tsv": table, ".xlsx": table,
	}
}

func formatOf(path string) format { return formats()[extension(path)] }

// parsed adapts a function that parses a file's text into a format's read function.
func parsed(parse func(*file, []byte)) func(*file) {
	return func(f *file) {
		if data, err := read(f.path, f.name); f.ok(err) {
			parse(f, data)
		}
	}
}

// A file is one case file and the result of reading it.
type file struct {
	*loader
	path, name string
	types      types
	source     *source // the header entry that named this file, if any
	uses       *uses   // shared with the files that its header names

	set   Set
	draws bool // its header takes cases from other files
	errs  []error

	included atomic.Bool // a file was included since the last [file.unload]
}

func (l *loader) load(path string, from *source, used *uses) *file {
	f := &file{loader: l, path: path, name: display(l.root, path), types: typeTable(filepath.Dir(path), l.Types), source: from, uses: used}
	pos := strict.Pos{File: f.name}
	if read := formatOf(path).read; read == nil {
		f.ok(pos.Errorf("not a case file; they end in %s", extensions()))
	} else if read(f); len(f.errs) == 0 && len(f.set.Cases) == 0 {
		f.ok(pos.Errorf("it has no cases; add one, or remove the file"))
	}
	return f
}

// ok records err if it is not nil, and reports whether it is nil.
func (f *file) ok(err error) bool {
	if err != nil {
		f.errs = append(f.errs, err)
	}
	return err == nil
}

func (f *file) yaml(data []byte) {
	if docs, err := strict.ParseYAML(f.name, data); f.ok(err) {
		f.documents(slices.Values(docs))
	}
}

func (f *file) json(data []byte) {
	if root, err := new(strict.JSONParser).Parse(strict.Pos{File: f.name}, data); f.ok(err) {
		f.documents(slices.Values([]strict.Node{root}))
	}
}

// A worker decodes a share of a file's cases.
type worker struct {
	*strict.Decoder
	parser strict.JSONParser
}

// decodeCases decodes n cases in parallel and adds them to the set. Every format
// uses it: node returns the ith case as a mapping.
func (f *file) decodeCases(name string, n int, node func(w *worker, i int) (_ strict.Node, ok bool)) {
	first := len(f.set.Cases)
	f.set.Cases = append(f.set.Cases, make([]*Case, n)...)
	f.errs = append(f.errs, parallel.Split(n, 32, func(from, to int) []error {
		in := f.includer()
		w := &worker{Decoder: in.decoder(name)}
		for i := from; i < to; i++ {
			f.set.Cases[first+i] = new(Case)
			in.nextCase()
			if node, ok := node(w, i); ok {
				f.set.Cases[first+i].decode(w.Decoder, &node)
			}
		}
		return w.Errors()
	})...)
}

func (in *includer) decoder(name string) *strict.Decoder {
	d := strict.NewDecoder(name)
	d.Include, d.CheckBare = in.include, checkBare
	strict.Hook(d, (&evaluators{Decoder: d, types: in.types, dir: filepath.Dir(in.path), built: map[string]eval.Evaluator{}}).decode)
	strict.Hook(d, func(n *strict.Node) eval.Attachment { return in.attachment(d, n) })
	return d
}

func (c *Case) decode(d *strict.Decoder, n *strict.Node) {
	if c.Pos = d.Pos(n); n.Kind != strict.Map {
		d.Errorf(n, "want a case, which is a mapping such as {id: a, input: Hello}, not %s", n.Kind)
		return
	}
	plain, earlier := splitInput(d, *n)
	plain, c.relevance = splitRelevance(d, plain)
	if d.Decode(&plain, &c.Case); c.ID == "" {
		c.checks = digestOfChecks(n)
	}
	c.History = append(c.History, earlier...)
	c.listAlternatives(d, n)
	if c.Goal != "" && c.User == nil && n.Has("user") { // a bare "user:" asks for one with no persona
		c.User = new(eval.User)
	}
}
