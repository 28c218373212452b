package dataset

import (
	"errors"
	"maps"
	"reflect"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
)

// join merges more into all, concatenating slices. It returns the other keys that
// both set to different values.
func join[Keys any](all, more *Keys) (differing []string) {
	for _, f := range strict.FieldsOf(reflect.TypeFor[Keys]()).List {
		have, given := reflect.ValueOf(all).Elem().FieldByIndex(f.Index), reflect.ValueOf(more).Elem().FieldByIndex(f.Index)
		switch {
		case given.IsZero():
		case given.Kind() == reflect.Slice:
			have.Set(reflect.AppendSlice(have, given))
		case have.IsZero():
			have.Set(given)
		case !reflect.DeepEqual(have.Interface(), given.Interface()):
			differing = append(differing, f.Key)
		}
	}
	return differing
}

var suiteKeys = strict.FieldsOf(reflect.TypeFor[SuiteKeys]())

// isHeaderKey reports whether a key in a scenario's front matter is a header's
// key, and not a case's.
func isHeaderKey(key string) bool { return suiteKeys.Find(key) != nil || naming.Key(key) == "target" }

// An origin is where a key was given, and its value as it was written.
type origin struct {
	pos  strict.Pos
	node *strict.Node
}

func originsOf(d *strict.Decoder, header *strict.Node) map[string]origin {
	origins := map[string]origin{}
	for _, key := range suiteKeys.Keys {
		if n := header.Get(key); n != nil && n.Kind != strict.Null {
			origins[key] = origin{d.Pos(n), d.Expand(n)}
		}
	}
	return origins
}

// Where returns the place at which one of the [SuiteKeys] was first given.
func (s *Set) Where(key string) strict.Pos { return s.origins[key].pos }

func (s *Set) addKeys(keys *SuiteKeys, origins map[string]origin) (err error) {
	for _, key := range join(&s.SuiteKeys, keys) {
		err = errors.Join(err, origins[key].pos.Errorf(
			"the %s differs from the one at %s; a suite has one, so make them agree or run the files as two suites", key, s.Where(key)))
	}
	merged := map[string]origin{}
	maps.Copy(merged, origins)
	maps.Copy(merged, s.origins)
	s.origins = merged
	return err
}
