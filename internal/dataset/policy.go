package dataset

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/doc"
	"example.com/assay/policy"
)

var policyNames = []string{"policy.yaml", "policy.yml"}

// LoadPolicy returns the default policy, overridden by the policy file in root
// if there is one, then by a header's and then by over. The result is valid.
func LoadPolicy(root string, header Setting[policy.Policy], over policy.Policy) (policy.Policy, error) {
	file, err := readPolicy(root)
	if err != nil {
		return policy.Default(), err
	}
	layers := []layer{file}
	if header.Value != nil {
		layers = append(layers, layer{doc.NewDecoder(header.Pos.File), *header.node})
	}
	p := policy.Default()
	for _, l := range layers {
		if err := l.apply(&p); err != nil {
			return policy.Default(), err
		}
	}
	p = p.Override(over)
	invalid, ok := p.Validate().(interface{ Unwrap() []error })
	if !ok {
		return p, nil
	}
	var errs []error
	for _, err := range invalid.Unwrap() {
		placed := fmt.Errorf("the policy's %w", err)
		e, _ := errors.AsType[*policy.Error](err)
		for _, l := range layers {
			if n := l.keys.Get(e.Key); n != nil {
				placed = l.Pos(n).Errorf("%w", err)
			}
		}
		errs = append(errs, placed)
	}
	return policy.Default(), doc.Join(errs)
}

// A layer is the settings that one file gives. They are decoded over those below,
// and not merged as values, so that a zero is an error and not a key left out.
type layer struct {
	*doc.Decoder
	keys doc.Node
}

func (l layer) apply(p *policy.Policy) error {
	for _, n := range l.keys.Items {
		if n.Kind == doc.Null { // such as a variable that a template left empty
			l.Errorf(&n, "%s has no value; give it one, or remove the line", n.Key)
		}
	}
	l.Decode(&l.keys, p)
	return doc.Join(l.Errors())
}

func readPolicy(root string) (layer, error) {
	name, err := policyFile(root)
	l := layer{doc.NewDecoder(name), doc.Node{Kind: doc.Map}}
	if err != nil || name == "" {
		return l, err
	}
	data, err := read(filepath.Join(root, name), name)
	if err != nil {
		return l, err
	}
	docs, err := doc.ParseYAML(name, data)
	for _, n := range docs {
		if n.Kind != doc.Map {
			l.Errorf(&n, "want settings such as \"pass_rate: 0.9\", not %s", n.Kind)
			continue
		}
		l.keys.Items = append(l.keys.Items, n.Items...)
	}
	return l, err
}

// policyFile finds the policy in any letter case, so that a bar set on one
// system is not ignored on another.
func policyFile(root string) (string, error) {
	entries, err := os.ReadDir(root)
	var found []string
	for _, entry := range entries {
		if slices.Contains(policyNames, strings.ToLower(entry.Name())) {
			found = append(found, entry.Name())
		}
	}
	if len(found) > 1 {
		return "", fmt.Errorf("%s are both here; keep one", strings.Join(found, " and "))
	}
	return strings.Join(found, ""), err
}
