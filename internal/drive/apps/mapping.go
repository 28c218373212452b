package apps

import (
	"errors"
	"fmt"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

func (s *service) mapReply(data []byte) (eval.Output, error) {
	reply, err := jsonval.Parse(data)
	if err != nil {
		return eval.Output{}, fmt.Errorf("its reply is %w", err)
	}
	mapped, err := s.output.apply(reply)
	if err != nil {
		return eval.Output{}, err
	}
	return s.outputOf(mapped)
}

// outputOf returns the output that has the given values, after mapping each passage.
func (s *service) outputOf(mapped map[string]any) (_ eval.Output, err error) {
	for key, value := range mapped {
		list, _ := value.([]any)
		for i := 0; i < len(list) && s.passage != nil && naming.Key(key) == "passages"; i++ {
			if list[i], err = s.passage.apply(list[i]); err != nil {
				return eval.Output{}, err
			}
		}
	}
	n, err := new(strict.JSONParser).Parse(strict.Pos{}, []byte(jsonval.String(mapped)))
	if err != nil {
		return eval.Output{}, err
	}
	return decodeOutput(&n)
}

// A mapping says where in a reply each key's value is.
type mapping map[string]jsonval.Path

// newMapping parses paths, and checks that each key is a field of the struct that
// shape points to.
func newMapping(paths map[string]string, shape any) (m mapping, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	m = mapping{}
	keys := strict.Node{Kind: strict.Map}
	for _, key := range text.SortedKeys(paths) {
		keys.Items = append(keys.Items, strict.Node{Key: key})
		if m[key], err = jsonval.ParsePath(paths[key]); err != nil {
			return nil, err
		}
	}
	if d := strict.NewDecoder(""); !d.Decode(&keys, shape) {
		return nil, errors.Unwrap(d.Errors()[0])
	}
	return m, nil
}

// apply extracts the mapped values from reply. Only a missing answer, text or
// transcript is an error, as a reply that declines may have no passages.
func (m mapping) apply(reply any) (map[string]any, error) {
	mapped := map[string]any{}
	for key, path := range m {
		mapped[key], _ = path.Get(reply)
		if k := naming.Key(key); mapped[key] == nil && (k == "answer" || k == "text" || k == "transcript") {
			return nil, fmt.Errorf("its reply has no %s at %s: %s", key, strings.Join(path, "."), wording.Clip(jsonval.String(reply), 200))
		}
	}
	return mapped, nil
}
