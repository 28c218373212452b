package report

import (
	"bufio"
	"bytes"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes evaluation.json. Its summaries are indented for reading, and
// each case takes one line.
func (r *Report) WriteJSON(out io.Writer) error {
	w := bufio.NewWriterSize(out, 256<<10)
	var data []byte
	head := *r
	head.Suites = nil
	err := writeList(w, head, "", r.Suites, func(s *Suite) error {
		head := *s
		head.Cases = nil
		return writeList(w, head, "    ", s.Cases, func(c *Case) (err error) {
			data, err = c.JSON(data)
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
