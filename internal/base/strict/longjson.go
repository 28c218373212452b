package strict

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// CutJSON cuts a list into runs of about size bytes. The list is the whole of data, or
// its member with that key. It returns nil if there is none that is longer.
func CutJSON(data []byte, key string, size int) *Long {
	if len(data) <= size {
		return nil
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)) // parsing the runs finds them
	if dec.PeekKind() != '{' {
		key = ""
	} else if !seekKey(dec, key) {
		return nil
	}
	if open, _ := dec.ReadToken(); open.Kind() != '[' {
		return nil
	}
	o := outline{key: key, parse: func(text []byte, line int) (Node, bool) {
		list, err := new(JSONParser).Parse(Pos{Line: line}, slices.Concat([]byte("["), text, []byte("]")))
		return list, err == nil
	}}
	for current := (run{line: 1}); dec.PeekKind() != ']'; {
		item, err := dec.ReadValue()
		if err != nil {
			return nil
		}
		end := int(dec.InputOffset())
		if start := end - len(item); o.runs == nil || start-current.from >= size {
			current = run{from: start, line: current.line + bytes.Count(data[current.from:start], []byte("\n"))}
			o.runs = append(o.runs, current)
		}
		o.runs[len(o.runs)-1].to = end
	}
	return newLong(data, o, func(text []byte) ([]Node, error) {
		root, err := new(JSONParser).Parse(Pos{}, text)
		return []Node{root}, err
	})
}

// seekKey reads a mapping up to the value of key, and reports whether it has one.
func seekKey(dec *jsontext.Decoder, key string) bool {
	for _, err := dec.ReadToken(); err == nil; err = dec.SkipValue() {
		if name, _ := dec.ReadToken(); name.Kind() != '"' || name.String() == key {
			return name.Kind() == '"'
		}
	}
	return false
}
