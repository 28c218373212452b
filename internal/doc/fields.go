package doc

import (
	"reflect"
	"strings"

	"example.com/assay/internal/text"
)

// A field is a struct field that a document can set. Its key is its JSON name,
// and its "doc" tag can hold these options:
//
//	name=KEY   the key, for a field that JSON leaves out
//	alias=KEY  a second key
//	shorthand  a scalar in place of the struct sets this field
//	required   the key must be there
//	json       a list or a mapping in place of text becomes JSON text
//	enum=A|B   the words that a string may be, matched as keys are
//	null       null is a value, and not the want of one
type field struct {
	name      string
	index     []int
	required  bool
	jsonText  bool
	shorthand bool
	nullable  bool
	enum      []string
}

type fields struct {
	list  []*field
	keys  []string          // names and aliases, as declared
	byKey map[string]*field // under each key as declared, and its text.Key
}

func (fs *fields) find(key string) *field {
	if f, ok := fs.byKey[key]; ok {
		return f
	}
	return fs.byKey[text.Key(key)]
}

func fieldsOf(t reflect.Type) *fields {
	fs := &fields{byKey: map[string]*field{}}
	for _, sf := range reflect.VisibleFields(t) {
		if !sf.IsExported() || sf.Anonymous {
			continue
		}
		f := &field{index: sf.Index}
		if f.name, _, _ = strings.Cut(sf.Tag.Get("json"), ","); f.name == "" {
			f.name = sf.Name
		}
		var keys []string
		for option := range strings.SplitSeq(sf.Tag.Get("doc"), ",") {
			switch option, value, _ := strings.Cut(option, "="); option {
			case "name":
				f.name = value
			case "alias":
				keys = append(keys, value)
			case "shorthand":
				f.shorthand = true
			case "required":
				f.required = true
			case "enum":
				f.enum = strings.Split(value, "|")
			case "null":
				f.nullable = true
			case "json":
				f.jsonText = true
			}
		}
		if f.name == "-" {
			continue
		}
		fs.list = append(fs.list, f)
		for _, key := range append(keys, f.name) {
			fs.keys = append(fs.keys, key)
			fs.byKey[key], fs.byKey[text.Key(key)] = f, f
		}
	}
	return fs
}
