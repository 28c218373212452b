package strict

import (
	"reflect"
	"strings"
	"sync"

	"example.com/assay/internal/base/naming"
)

// A Field is a struct field that a document can set. Its key is its JSON name,
// and its "doc" tag can hold these options:
//
//	name=KEY   the key, for a field that JSON leaves out
//	alias=KEY  a second key
//	shorthand  a scalar in place of the struct sets this field
//	required   the key must be there
//	json       a list or a mapping in place of text becomes JSON text; an any gets a json.RawMessage
//	enum=A|B   the words that a string may be, matched as keys are
//	null       null is decoded as a value, not treated as absent
type Field struct {
	reflect.StructField
	Key                                     string
	Aliases, Enum                           []string
	Required, JSONText, Shorthand, Nullable bool
}

// Fields are the fields of one struct type that a document can set.
type Fields struct {
	List  []*Field
	Keys  []string          // with aliases, as declared
	byKey map[string]*Field // by declared key, and by its [naming.Key]
}

// Find returns the field that key sets, or nil.
func (fs *Fields) Find(key string) *Field {
	if f, ok := fs.byKey[key]; ok {
		return f
	}
	return fs.byKey[naming.Key(key)]
}

var fieldCache sync.Map

// FieldsOf returns the fields of a struct type.
func FieldsOf(t reflect.Type) *Fields {
	if fs, ok := fieldCache.Load(t); ok {
		return fs.(*Fields)
	}
	fs := &Fields{byKey: map[string]*Field{}}
	for _, sf := range reflect.VisibleFields(t) {
		f := newField(sf)
		if !sf.IsExported() || sf.Anonymous || f.Key == "-" {
			continue
		}
		fs.List = append(fs.List, f)
		for _, key := range append([]string{f.Key}, f.Aliases...) {
			fs.Keys = append(fs.Keys, key)
			fs.byKey[key], fs.byKey[naming.Key(key)] = f, f
		}
	}
	stored, _ := fieldCache.LoadOrStore(t, fs)
	return stored.(*Fields)
}

func newField(sf reflect.StructField) *Field {
	f := &Field{StructField: sf}
	if f.Key, _, _ = strings.Cut(sf.Tag.Get("json"), ","); f.Key == "" {
		f.Key = sf.Name
	}
	for option := range strings.SplitSeq(sf.Tag.Get("doc"), ",") {
		switch option, value, _ := strings.Cut(option, "="); option {
		case "name":
			f.Key = value
		case "alias":
			f.Aliases = append(f.Aliases, value)
		case "shorthand":
			f.Shorthand = true
		case "required":
			f.Required = true
		case "enum":
			f.Enum = strings.Split(value, "|")
		case "null":
			f.Nullable = true
		case "json":
			f.JSONText = true
		}
	}
	return f
}

// Deref returns the type that t points to, or else t.
func Deref(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
