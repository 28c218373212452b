package evalkit

import (
	"bytes"
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"example.com/assay/eval"
)

// DataText returns a structured answer as JSON, or "" if there is none.
func DataText(data any) (string, error) {
	encoded, err := encode("Data", data)
	return string(encoded), err
}

type earlierKey struct{}

// WithEarlierData returns a context in which [EarlierData] returns the Data of a conversation's earlier turns.
func WithEarlierData(ctx context.Context, data []any) context.Context {
	return context.WithValue(ctx, earlierKey{}, data)
}

// EarlierData returns the structured answers of c's turns that its output's Data has
// taken the place of. Checks that forbid text search them too.
func EarlierData(ctx context.Context, c eval.Case) []any {
	if !IsConversation(c) {
		return nil
	}
	data, _ := ctx.Value(earlierKey{}).([]any)
	return data
}

// Snapshot returns a state as a [json.RawMessage], which the app can no longer change, or nil if there is none.
func Snapshot(state any) (any, error) {
	encoded, err := encode("State", state)
	if encoded == nil {
		return nil, err
	}
	if field := unexported(reflect.ValueOf(state)); field != "" {
		return nil, fmt.Errorf("the output's State has the field %s, which JSON leaves out, so no check could see it change; export it, or tag it `json:\"-\"`", field)
	}
	return encoded, nil
}

func encode(field string, v any) (json.RawMessage, error) {
	if v == nil {
		return nil, nil
	}
	var b bytes.Buffer
	enc := json.NewEncoder(&b) // encoding/json v1, whose rules the user's types are written for
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, fmt.Errorf("the output's %s cannot be read as JSON (%w); remove that value, or tag its field `json:\"-\"`", field, err)
	}
	if b.String() == "null\n" {
		return nil, nil
	}
	return bytes.TrimSpace(b.Bytes()), nil
}

// unexported returns the name of a field in v that holds data and is not encoded, or "".
// v has been encoded, so it has no cycle.
func unexported(v reflect.Value) string {
	if !v.IsValid() || encodesItself(v.Type()) {
		return ""
	}
	var inside []reflect.Value
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		inside = append(inside, v.Elem())
	case reflect.Map, reflect.Slice, reflect.Array:
		for _, item := range v.Seq2() {
			inside = append(inside, item)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case field.Tag.Get("json") == "-", strings.HasPrefix(field.Type.PkgPath(), "sync"), field.Name == "_":
			case field.IsExported() || field.Anonymous:
				inside = append(inside, value)
			default:
				return v.Type().String() + "." + field.Name
			}
		}
	}
	for _, item := range inside {
		if field := unexported(item); field != "" {
			return field
		}
	}
	return ""
}

func encodesItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}
