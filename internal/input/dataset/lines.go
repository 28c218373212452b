package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/parallel"
	"example.com/assay/internal/base/strict"
)

// batchSize is how much of a JSON Lines file is decoded at a time.
const batchSize = 256 << 10

// maxMistakes ends the reading of a large file that is wrong throughout.
const maxMistakes = 1000

// jsonLines reads a case from each line that is not blank.
func (f *file) jsonLines() {
	in, err := disk.Open(f.path)
	if !f.ok(strict.FileError(f.name, err)) {
		return
	}
	defer in.Close()
	r := bufio.NewReader(in)
	first, err := nextBatch(r, 0)
	if err == nil && bytes.HasPrefix(bytes.TrimSpace(first.Bytes()), []byte("[")) {
		f.oneList(first.Bytes(), r)
		return
	}
	batches := func(yield func(batch) bool) {
		for b := first; b.Len() > 0 && yield(b) && err == nil; {
			b, err = nextBatch(r, b.end)
		}
	}
	line := 0
	for part := range parallel.Map(batches, f.decodeBatch) {
		if len(f.errs) > maxMistakes {
			f.errs = slices.Insert(f.errs, 0, strict.Pos{File: f.name, Line: line}.Errorf("it has so many mistakes that it was read only to here; mend these first"))
			return
		}
		part.unload(0) // here, so that it is always the file's first outputs that stay in memory
		f.set.Cases, f.errs, line = append(f.set.Cases, part.set.Cases...), append(f.errs, part.errs...), part.end
	}
	f.ok(strict.FileError(f.name, err))
}

// oneList reads a JSON Lines file that turns out to be one JSON list. It continues
// with the open reader, as a pipe cannot be reopened.
func (f *file) oneList(start []byte, rest io.Reader) {
	data := bytes.NewBuffer(start)
	if _, err := data.ReadFrom(rest); f.ok(strict.FileError(f.name, err)) {
		f.json(data.Bytes())
	}
}

// A batch is some whole lines of a file: those after line start, up to line end.
type batch struct {
	*bytes.Buffer
	start, end int
}

var batchBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// nextBatch reads the batch that follows line start. It is empty at the end of the file.
func nextBatch(r *bufio.Reader, start int) (batch, error) {
	buf := batchBuffers.Get().(*bytes.Buffer)
	buf.Reset()
	_, err := io.CopyN(buf, r, batchSize)
	if err == nil {
		var rest []byte
		rest, err = r.ReadBytes('\n')
		buf.Write(rest)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return batch{buf, start, start + bytes.Count(buf.Bytes(), []byte("\n"))}, err
}

// A part is what a batch holds, and the number of its last line.
type part struct {
	*file
	end int
}

// decodeBatch changes nothing in f, so several calls can run at once.
func (f *file) decodeBatch(b batch) part {
	defer batchBuffers.Put(b.Buffer)
	var (
		lines   [][]byte
		numbers []int
	)
	for data := range bytes.Lines(b.Bytes()) {
		if b.start++; len(bytes.TrimSpace(data)) > 0 {
			lines, numbers = append(lines, data), append(numbers, b.start)
		}
	}
	own := &file{loader: f.loader, path: f.path, name: f.name, types: f.types, source: f.source, uses: f.uses}
	own.decodeCases(f.name, len(lines), func(w *worker, i int) (strict.Node, bool) {
		n, err := w.parser.Parse(strict.Pos{File: f.name, Line: numbers[i]}, lines[i])
		w.Add(err)
		return f.source.rename(w.Decoder, n), err == nil
	})
	return part{own, b.end}
}
