package strict

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/wording"
)

// A Decoder decodes the nodes of one file and collects every mistake in them.
// It is not safe for concurrent use.
type Decoder struct {
	// Include, if set, reads the files that a document refers to.
	Include Includer
	// CheckBare, if set, can reject a value that was written without brackets for the
	// list field f.
	CheckBare func(f *Field, n *Node) error

	file     string
	included int // how many includes deep the decoder is
	errs     []error
	hooks    map[reflect.Type]func(*Node, reflect.Value)
}

// NewDecoder returns a decoder whose errors name file.
func NewDecoder(file string) *Decoder {
	d := &Decoder{file: file, hooks: map[reflect.Type]func(*Node, reflect.Value){}}
	Hook(d, func(n *Node) Node { return *d.Expand(n) })
	return d
}

// Hook makes d call decode for every value of type T.
func Hook[T any](d *Decoder, decode func(*Node) T) {
	d.hooks[reflect.TypeFor[T]()] = func(n *Node, v reflect.Value) {
		*v.Addr().Interface().(*T) = decode(n)
	}
}

// Pos returns the position of n.
func (d *Decoder) Pos(n *Node) Pos { return Pos{d.file, int(n.Line)} }

// Errorf records a mistake at n.
func (d *Decoder) Errorf(n *Node, format string, args ...any) {
	if n.Column > 0 {
		format = "column " + wording.Column(int(n.Column)) + ": " + format
	}
	d.Add(d.Pos(n).Errorf(format, args...))
}

// Add records an error that already has a position. It ignores nil.
func (d *Decoder) Add(err error) {
	if err != nil {
		d.errs = append(d.errs, err)
	}
}

// Errors returns the mistakes so far.
func (d *Decoder) Errors() []error { return d.errs }

// Decode decodes n into the value that dst points to, and reports whether it found no
// mistake. If more is given, dst and more must all point to structs, and each key of n
// goes to the first one that has it. A null value leaves its field unchanged.
func (d *Decoder) Decode(n *Node, dst any, more ...any) bool {
	before := len(d.errs)
	v := reflect.ValueOf(dst).Elem()
	if len(more) == 0 {
		d.value(n, v, noField)
	} else {
		structs := []reflect.Value{v}
		for _, m := range more {
			structs = append(structs, reflect.ValueOf(m).Elem())
		}
		d.mapping(n, structs...)
	}
	return len(d.errs) == before
}

// noField is the placeholder field for a value that is not in a struct.
var noField = new(Field)

// value decodes n into v, which is the field f or a part of it.
func (d *Decoder) value(n *Node, v reflect.Value, f *Field) {
	if d.Include != nil && n.isInclude() {
		d.include(n, Deref(v.Type()).Kind() == reflect.String, func(content *Node) { d.value(content, v, f) })
		return
	}
	if n.Kind == Null && n.Commented {
		d.check(n, errCommented)
		return
	}
	if f.Enum != nil && n.Scalar() {
		d.enum(n, v, f.Enum)
		return
	}
	if hook, ok := d.hooks[v.Type()]; ok {
		hook(n, v)
		return
	}
	if v.Type().PkgPath() != "" && d.unmarshal(n, v.Addr().Interface()) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(n, v.Elem(), f)
	case reflect.Struct:
		d.mapping(n, v)
	case reflect.Slice, reflect.Array:
		d.list(n, v, f)
	case reflect.Map:
		d.dictionary(n, v, f)
	case reflect.Interface:
		if raw := d.Expand(n).JSON(); f.JSONText {
			v.Set(reflect.ValueOf(json.RawMessage(raw))) // a float64 would round a long id
		} else {
			d.check(n, json.Unmarshal(raw, v.Addr().Interface()))
		}
	default:
		d.scalar(n, v, f)
	}
}

func (d *Decoder) scalar(n *Node, v reflect.Value, f *Field) {
	if f.JSONText && !n.Scalar() && v.Kind() == reflect.String {
		v.SetString(string(d.Expand(n).JSON()))
		return
	}
	err := setScalar(n, v)
	if err == nil && n.Bare && d.CheckBare != nil {
		err = d.CheckBare(f, n)
	}
	d.check(n, err)
}

// unmarshal decodes n with dst's own UnmarshalJSON or UnmarshalText, and reports
// whether it has either.
func (d *Decoder) unmarshal(n *Node, dst any) bool {
	switch dst := dst.(type) {
	case json.Unmarshaler:
		d.check(n, dst.UnmarshalJSON(d.Expand(n).JSON()))
	case encoding.TextUnmarshaler:
		if d.want(n, n.Scalar(), Text) {
			d.check(n, dst.UnmarshalText([]byte(n.Value)))
		}
	default:
		return false
	}
	return true
}

func (d *Decoder) mapping(n *Node, structs ...reflect.Value) {
	if n.Scalar() {
		for _, f := range FieldsOf(structs[0].Type()).List {
			if f.Shorthand {
				d.value(n, structs[0].FieldByIndex(f.Index), f)
				return
			}
		}
	}
	if !d.want(n, n.Kind == Map, Map) {
		return
	}
	before := len(d.errs)
	set := make([]*Field, 0, 16)
	for i := range n.Items {
		item := &n.Items[i]
		f, v := d.find(item, structs)
		switch {
		case f == nil, item.Kind == Null && !item.Commented && !f.Nullable:
		case slices.Contains(set, f):
			d.Errorf(item, "%q repeats the key %q; remove one", item.Key, f.Key)
		default:
			set = append(set, f)
			d.value(item, v, f)
		}
	}
	if len(d.errs) > before {
		return // a required key that is missing is probably the misspelt one just reported
	}
	for _, s := range structs {
		for _, f := range FieldsOf(s.Type()).List {
			if f.Required && !slices.Contains(set, f) {
				d.Errorf(n, "the key %q is missing or has no value; add one", f.Key)
			}
		}
	}
}

func (d *Decoder) enum(n *Node, v reflect.Value, words []string) {
	if i := slices.IndexFunc(words, func(word string) bool { return naming.Key(word) == naming.Key(n.Value) }); i >= 0 {
		v.SetString(words[i])
	} else {
		d.check(n, fmt.Errorf("unknown value %s; %s", wording.Quote(n.Value), naming.Suggest(n.Value, words)))
	}
}

// find returns the field that item sets, or records that there is none.
func (d *Decoder) find(item *Node, structs []reflect.Value) (*Field, reflect.Value) {
	for _, s := range structs {
		if f := FieldsOf(s.Type()).Find(item.Key); f != nil {
			return f, s.FieldByIndex(f.Index)
		}
	}
	var keys []string
	for _, s := range structs {
		keys = append(keys, FieldsOf(s.Type()).Keys...)
	}
	if !item.Defines || naming.Nearest(item.Key, keys) != "" {
		d.Errorf(item, "unknown key %s; %s", wording.Quote(item.Key), cmp.Or(d.misplaced(item.Key, structs), naming.Suggest(item.Key, keys)))
	}
	return nil, reflect.Value{}
}

// misplaced returns advice for a key that belongs in a nested struct, or "".
func (d *Decoder) misplaced(key string, structs []reflect.Value) string {
	for _, s := range structs {
		for _, f := range FieldsOf(s.Type()).List {
			if t := Deref(f.Type); t.Kind() == reflect.Struct && d.hooks[t] == nil && FieldsOf(t).Find(key) != nil {
				return fmt.Sprintf("it belongs under %q", f.Key)
			}
		}
	}
	return ""
}

func (d *Decoder) list(n *Node, v reflect.Value, f *Field) {
	items := n.AsList()
	if n.Kind != List {
		items[0].Bare = true
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	} else if len(items) != v.Len() {
		d.check(n, fmt.Errorf("want a list of %d values, not %d", v.Len(), len(items)))
		return
	}
	for i := range items {
		if items[i].Kind == Null {
			d.Errorf(&items[i], "%sitem %d is empty; remove it, or put it in quotation marks", prefix(n), i+1)
			continue
		}
		d.value(&items[i], v.Index(i), f)
	}
}

func (d *Decoder) dictionary(n *Node, v reflect.Value, f *Field) {
	if !d.want(n, n.Kind == Map, Map) {
		return
	}
	if v.IsNil() {
		v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Items)))
	}
	spellings := map[any]string{}
	for i := range n.Items {
		item := &n.Items[i]
		if item.Kind == Null && !item.Commented {
			continue
		}
		key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		d.value(&Node{Kind: Text, Line: item.Line, Column: item.Column, Key: n.Key, Value: item.Key}, key, noField)
		if key.Type().PkgPath() != "" && !key.IsZero() { // a named type, such as a category, can have several spellings of one key
			if first, ok := spellings[key.Interface()]; ok {
				d.Errorf(item, "%q repeats the key %q; remove one", item.Key, first)
			}
			spellings[key.Interface()] = item.Key
		}
		d.value(item, elem, f)
		v.SetMapIndex(key, elem)
	}
}

func (d *Decoder) want(n *Node, ok bool, kind Kind) bool {
	if !ok {
		d.check(n, fmt.Errorf("want %s, not %s", kind, n.Kind))
	}
	return ok
}

func (d *Decoder) check(n *Node, err error) {
	if err != nil {
		d.Errorf(n, "%s%w", prefix(n), err)
	}
}

func prefix(n *Node) string {
	if n.Key == "" {
		return ""
	}
	return wording.Line(n.Key) + ": "
}
