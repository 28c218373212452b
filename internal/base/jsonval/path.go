package jsonval

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Path leads to one value inside another, by keys and indexes.
type Path []string

var step = regexp.MustCompile(`^(?:\.([^.\[\]*]+)|\[(-?\d+)\]|\["([^"]*)"\]|\['([^']*)'\])`)

// ParsePath reads a path such as $.items[0].name or items[-1]["unit price"].
func ParsePath(s string) (Path, error) {
	rest := s
	if s == "$" || strings.HasPrefix(s, "$.") || strings.HasPrefix(s, "$[") {
		rest = s[1:]
	} else if !strings.HasPrefix(s, ".") && !strings.HasPrefix(s, "[") {
		rest = "." + s
	}
	var path Path
	for rest != "" {
		m := step.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf("%q is not a path to one value; write it like $.items[0].name", s)
		}
		path, rest = append(path, strings.Join(m[1:], "")), rest[len(m[0]):]
	}
	return path, nil
}

// Get returns the value at p in v, if there is one. A negative index counts from the end.
func (p Path) Get(v any) (_ any, ok bool) {
	for _, key := range p {
		switch container := v.(type) {
		case map[string]any:
			if v, ok = container[key]; !ok {
				return nil, false
			}
		case []any:
			i, ok := index(key, container)
			if !ok {
				return nil, false
			}
			v = container[i]
		default:
			return nil, false
		}
	}
	return v, true
}

// In reports whether v has a value at p.
func (p Path) In(v any) bool {
	_, ok := p.Get(v)
	return ok
}

func index(key string, list []any) (i int, ok bool) {
	i, err := strconv.Atoi(key)
	if i < 0 {
		i += len(list)
	}
	return i, err == nil && 0 <= i && i < len(list)
}

var plainKey = regexp.MustCompile(`^[\pL\pN_-]+$`)

// String returns p as [ParsePath] reads it, provided that each key is [Nameable].
func (p Path) String() string {
	var b strings.Builder
	b.WriteString("$")
	for _, key := range p {
		switch {
		case plainKey.MatchString(key):
			b.WriteString("." + key)
		case strings.Contains(key, "'"):
			b.WriteString(`["` + key + `"]`)
		default:
			b.WriteString("['" + key + "']")
		}
	}
	return b.String()
}

// Nameable reports whether a path can spell key. Paths have no escapes, so a key can
// have only one kind of quotation mark.
func Nameable(key string) bool { return !strings.Contains(key, "'") || !strings.Contains(key, `"`) }
