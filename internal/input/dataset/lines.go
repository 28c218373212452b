package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
)

// batchSize is how much of a large file is decoded at a time.
const batchSize = 1 << 20

// maxMistakes ends the reading of a large file that is wrong throughout.
const maxMistakes = 1000

// jsonLines reads a case from each line that is not blank.
func (f *file) jsonLines() {
	in, err := disk.Open(f.path)
	if !f.ok(strict.FileError(f.name, err)) {
		return
	}
	defer in.Close()
	r, batch, line := bufio.NewReader(in), make([]byte, 0, 64<<10), 0
	for err == nil {
		if batch, err = fill(batch[:0], r); line == 0 && bytes.HasPrefix(bytes.TrimSpace(batch), []byte("[")) {
			f.oneList(batch, r)
			return
		}
		first := len(f.set.Cases)
		if line = f.batch(batch, line); err == nil && len(f.errs) > maxMistakes {
			f.errs = slices.Insert(f.errs, 0, strict.Pos{File: f.name, Line: line}.Errorf("it has so many mistakes that it was read only to here; mend these first"))
			return
		}
		f.unload(first)
	}
	if !errors.Is(err, io.EOF) {
		f.ok(strict.FileError(f.name, err))
	}
}

// oneList reads a JSON Lines file that turns out to be one JSON list. It continues
// with the open reader, as a pipe cannot be reopened.
func (f *file) oneList(start []byte, rest io.Reader) {
	data := bytes.NewBuffer(start)
	if _, err := data.ReadFrom(rest); f.ok(strict.FileError(f.name, err)) {
		f.json(data.Bytes())
	}
}

// fill appends whole lines to batch, until it is full.
func fill(batch []byte, r *bufio.Reader) ([]byte, error) {
	for {
		part, err := r.ReadSlice('\n')
		batch = append(batch, part...)
		if !errors.Is(err, bufio.ErrBufferFull) && (err != nil || len(batch) >= batchSize) {
			return batch, err
		}
	}
}

// batch reads the cases in data. line is the number of the line before data, and
// the result is the number of data's last line.
func (f *file) batch(data []byte, line int) int {
	var (
		lines   [][]byte
		numbers []int
	)
	for data := range bytes.Lines(data) {
		if line++; len(bytes.TrimSpace(data)) > 0 {
			lines, numbers = append(lines, data), append(numbers, line)
		}
	}
	f.decodeCases(f.name, len(lines), func(w *worker, i int) (strict.Node, bool) {
		n, err := w.parser.Parse(strict.Pos{File: f.name, Line: numbers[i]}, lines[i])
		w.Add(err)
		return f.source.rename(w.Decoder, n), err == nil
	})
	return line
}
