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
			i, err := strconv.Atoi(key)
			if i < 0 {
				i += len(container)
			}
			if err != nil || i < 0 || i >= len(container) {
				return nil, false
			}
			v = container[i]
		default:
			return nil, false
		}
	}
	return v, true
}
