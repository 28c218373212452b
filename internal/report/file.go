package report

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/atomicfile"
)

// A File is evaluation.json while its run goes on.
type File struct {
	Path  string
	Spool *Spool
}

// Begin replaces the report in dir with one whose verdict is incomplete, so
// that a run which dies leaves nothing green behind.
func Begin(dir string) (*File, error) {
	f := &File{Path: filepath.Join(dir, "evaluation.json")}
	err := f.Write(&Report{Version: version, Verdict: Incomplete, Reason: "the run has not ended, or it was killed"})
	if err == nil {
		f.Spool, err = NewSpool(dir) // the system's temporary folder can be memory
	}
	return f, err
}

// Close gives up the spool.
func (f *File) Close() error { return f.Spool.Close() }

// Write stores r.
func (f *File) Write(r *Report) error { return atomicfile.Write(f.Path, r.WriteJSON) }

// WriteJSON writes evaluation.json. Its summaries are indented for reading, and
// each case takes one line.
func (r *Report) WriteJSON(out io.Writer) error {
	w := bufio.NewWriterSize(out, 256<<10)
	head := *r
	head.Suites = nil
	err := writeList(w, head, "", r.Suites, func(s *Suite) error {
		head := *s
		head.Cases = nil
		return writeList(w, head, "    ", s.Cases, func(c *Case) error {
			data, err := c.JSON()
			_, _ = w.Write(data)
			return err
		})
	})
	if err != nil {
		return err
	}
	_ = w.WriteByte('\n')
	return w.Flush() // reports the first error of any write
}

// writeList writes head, an object whose last member is an empty list, with
// items streamed into that list.
func writeList[T any](w *bufio.Writer, head any, indent string, items []T, write func(T) error) error {
	data, err := json.Marshal(head, caseOptions, durationAsText, jsontext.WithIndent("  "), jsontext.WithIndentPrefix(indent))
	if err != nil {
		return err
	}
	end := bytes.LastIndexByte(data, ']')
	_, _ = w.Write(data[:end])
	for i, item := range items {
		if i > 0 {
			_ = w.WriteByte(',')
		}
		_, _ = w.WriteString("\n" + indent + "    ")
		if err := write(item); err != nil {
			return err
		}
	}
	if len(items) > 0 {
		_, _ = w.WriteString("\n" + indent + "  ")
	}
	_, err = w.Write(data[end:])
	return err
}

var durationAsText = json.WithMarshalers(json.MarshalToFunc(func(enc *jsontext.Encoder, d time.Duration) error {
	return enc.WriteToken(jsontext.String(d.String()))
}))

// MakeDir makes a folder that git ignores.
func MakeDir(dir string) error {
	path := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return atomicfile.WriteBytes(path, []byte("*\n"))
}
