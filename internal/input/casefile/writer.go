package casefile

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
)

// A Format is a kind of dataset that can be written.
type Format uint8

// The formats.
const (
	YAML Format = iota
	JSONLines
)

// FormatOf returns the format that a file's name asks for. Standard output, with no name, is YAML.
func FormatOf(path string) (Format, error) {
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case path == "", path == "-", ext == ".yaml", ext == ".yml":
		return YAML, nil
	case ext == ".jsonl", ext == ".ndjson":
		return JSONLines, nil
	}
	return 0, fmt.Errorf("cannot write cases to %s; name a file that ends in .yaml or .jsonl", path)
}

// A Header is what comes before the cases of a new YAML file.
type Header struct {
	Comments []string
	// Keys are the members of its mapping, without "cases".
	Keys []strict.Node
}

// A Writer writes cases one at a time, so that they need not all be in memory.
// It writes nothing until the first.
type Writer struct {
	w      io.Writer
	format Format
	lead   []byte // what is still to be written before the next case
	indent string // of a YAML list's dashes
	crlf   bool
	count  int
}

// NewWriter returns a writer of a new dataset. JSON Lines have no place for the header.
func NewWriter(w io.Writer, format Format, h Header) *Writer {
	var lead bytes.Buffer // writing to it cannot fail
	if format == YAML {
		if len(h.Keys) > 0 {
			_ = WriteYAML(&lead, h.Comments, strict.Node{Kind: strict.Map, Items: h.Keys})
		} else {
			_ = writeComments(&lead, h.Comments)
		}
		lead.WriteString("cases:\n")
	}
	return &Writer{w: w, format: format, lead: lead.Bytes(), indent: "  "}
}

// Add writes a case with the given evaluators.
func (w *Writer) Add(c eval.Case, evaluators ...strict.Node) error {
	n, err := caseNode(c, evaluators)
	if err != nil {
		return err
	}
	data := w.lead
	if w.format == JSONLines {
		data = append(n.AppendJSON(data), '\n')
	} else if data, err = w.appendItem(data, n); err != nil {
		return err
	}
	if w.crlf {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	w.lead, w.count = nil, w.count+1
	_, err = w.w.Write(data)
	return err
}

// appendItem appends n as an item of a YAML list.
func (w *Writer) appendItem(data []byte, n strict.Node) ([]byte, error) {
	var item bytes.Buffer
	err := WriteYAML(&item, nil, strict.Node{Kind: strict.List, Items: []strict.Node{n}})
	for line := range bytes.Lines(item.Bytes()) {
		if len(line) > 1 {
			data = append(data, w.indent...)
		}
		data = append(data, line...)
	}
	return data, err
}
