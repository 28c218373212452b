package evaltest

import (
	"reflect"
	"testing"
	"unsafe"
)

// exitCode returns a pointer to the unexported field of [testing.M] that holds the exit
// code used when TestMain returns, or nil if m neither is nor wraps a testing.M. The go
// command also reads this field by name, and package testing has no way to set it.
func exitCode(m any) *int {
	v := reflect.ValueOf(m)
	if t := findM(v, 3); t.IsValid() {
		if field := t.Elem().FieldByName("exitCode"); field.Kind() == reflect.Int {
			return (*int)(unsafe.Pointer(field.UnsafeAddr()))
		}
	}
	return nil
}

// findM looks through the wrappers that other libraries put around m.
func findM(v reflect.Value, depth int) reflect.Value {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.IsValid() && v.Type() == reflect.TypeFor[*testing.M]() && !v.IsNil() {
		return v
	}
	if v = reflect.Indirect(v); v.Kind() == reflect.Struct && depth > 0 {
		for _, field := range v.Fields() {
			if m := findM(field, depth-1); m.IsValid() {
				return m
			}
		}
	}
	return reflect.Value{}
}
