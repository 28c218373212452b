package strict

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"

	"example.com/assay/internal/base/text"
)

// Parse parses data according to the extension of file: as JSON, JSON Lines or YAML, or
// else as text. JSON Lines, and YAML with several documents, give one list.
func Parse(file string, data []byte) (Node, error) {
	switch strings.ToLower(path.Ext(file)) {
	case ".json":
		return new(JSONParser).Parse(Pos{File: file}, data)
	case ".jsonl", ".ndjson":
		return parseLines(file, data)
	case ".yaml", ".yml":
		docs, err := ParseYAML(file, data)
		if len(docs) == 1 {
			return docs[0], nil
		}
		list := Node{Kind: List}
		for _, d := range docs {
			list.Items = append(list.Items, d.AsList()...)
		}
		return list, err
	}
	return ParseText(file, data)
}

func parseLines(file string, data []byte) (Node, error) {
	var (
		parser JSONParser
		errs   []error
	)
	list, pos := Node{Kind: List}, Pos{File: file}
	for line := range bytes.Lines(data) {
		if pos.Line++; len(bytes.TrimSpace(line)) > 0 {
			n, err := parser.Parse(pos, line)
			list.Items, errs = append(list.Items, n), append(errs, err)
		}
	}
	return list, Join(errs)
}

// ParseText reads data as one text, without the line breaks at its end.
func ParseText(file string, data []byte) (Node, error) {
	return Node{Kind: Text, Value: strings.TrimRight(text.LF(string(data)), "\n")}, CheckUTF8(file, data)
}

// CheckUTF8 returns an error at the first line of data that is not UTF-8 text.
func CheckUTF8(file string, data []byte) error {
	pos := Pos{File: file}
	for line := range bytes.Lines(data) {
		if pos.Line++; !utf8.Valid(line) {
			return pos.Errorf("not UTF-8 text; save the file as UTF-8")
		} else if bytes.IndexByte(line, 0) >= 0 {
			return pos.Errorf("it has a NUL byte, as UTF-16 does; remove that, or save the file as UTF-8")
		}
	}
	return nil
}
