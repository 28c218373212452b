package casefile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
)

var errNoCase = errors.New("no case was added")

// Append adds cases to the dataset at path. Its bytes stay as they are, and the new ones
// follow in the same encoding and line endings. On an error, or if add adds nothing, it is untouched.
func Append(path string, add func(*Writer) error) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	old, err := disk.ReadBytes(path)
	if err != nil {
		return strict.FileError(path, err)
	}
	w, err := continuing(path, format, old)
	if err != nil {
		return err
	}
	target, linkErr := filepath.EvalSymlinks(path)
	info, err := os.Stat(path)
	if err = errors.Join(linkErr, err); err != nil {
		return err
	}
	var addErr error
	err = disk.Write(target, func(file io.Writer) error {
		if f, ok := file.(*os.File); ok {
			_ = f.Chmod(info.Mode().Perm()) // some file systems have no modes
		}
		buffered := bufio.NewWriterSize(file, 64<<10)
		_, _ = buffered.Write(old) // Flush reports an error
		w.w = encodedLike(old, buffered)
		if addErr = add(w); addErr != nil || w.count == 0 {
			return errNoCase
		}
		return buffered.Flush()
	})
	if errors.Is(err, errNoCase) {
		return addErr
	}
	return err
}

// encodedLike returns a writer that takes UTF-8, and writes the encoding of old.
func encodedLike(old []byte, w io.Writer) io.Writer {
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(old, []byte(mark)) {
			return transform.NewWriter(w, unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder())
		}
	}
	return w
}

// continuing returns a writer whose cases can follow old.
func continuing(name string, format Format, old []byte) (*Writer, error) {
	data, err := disk.Decode(nil, old)
	if err != nil {
		return nil, strict.FileError(name, err)
	}
	w := &Writer{format: format, crlf: bytes.Contains(data, []byte("\r\n"))}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		w.lead = []byte("\n")
	}
	if format == YAML {
		return w, w.followYAML(name, data)
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		return nil, strict.Pos{File: name}.Errorf("it is one JSON list, so no line can be added to it; write the cases to another file")
	}
	return w, nil
}

// followYAML finds how to go on from the YAML in data: with its last list if that is the
// list of cases, or else with a new document. It tries each way, as only a parser can tell.
func (w *Writer) followYAML(name string, data []byte) error {
	before, err := strict.ParseYAML(name, data)
	if err != nil {
		return err
	}
	probe := strict.Node{Kind: strict.Map, Items: []strict.Node{{Key: "id", Kind: strict.Text, Value: "probe"}}}
	gives := func(want []strict.Node) bool {
		item, _ := w.appendItem(slices.Clone(w.lead), probe)
		got, err := strict.ParseYAML(name, slices.Concat(data, item))
		return err == nil && slices.EqualFunc(got, want, func(a, b strict.Node) bool { return bytes.Equal(a.JSON(), b.JSON()) })
	}
	if list := lastList(before); list != nil {
		old := *list
		w.indent = indentOf(data, list)
		list.Kind, list.Items = strict.List, append(slices.Clip(list.Items), probe)
		if gives(before) {
			return nil
		}
		*list = old
	}
	if w.indent = ""; len(before) > 0 {
		w.lead = append(w.lead, "---\n"...)
	}
	if !gives(append(before, strict.Node{Kind: strict.List, Items: []strict.Node{probe}})) {
		return strict.Pos{File: name}.Errorf("adding to it would change its last value; end it with a line break")
	}
	return nil
}

// lastList returns the cases of the last document, or nil.
func lastList(docs []strict.Node) *strict.Node {
	if len(docs) == 0 {
		return nil
	}
	last := &docs[len(docs)-1]
	if last.Kind == strict.List {
		return last
	}
	return last.Get("cases")
}

// indentOf returns the spaces before the first dash at or below the list's line.
func indentOf(data []byte, list *strict.Node) string {
	number := int32(0)
	for line := range bytes.Lines(data) {
		number++
		if rest := bytes.TrimLeft(line, " "); number >= list.Line && bytes.HasPrefix(rest, []byte("-")) && !bytes.HasPrefix(rest, []byte("---")) {
			return string(line[:len(line)-len(rest)])
		}
	}
	return "  "
}
