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
// if there is one, and then by over. The result is valid.
func LoadPolicy(root string, over policy.Policy) (policy.Policy, error) {
	p := policy.Default()
	name, err := policyFile(root)
	if err != nil {
		return p, err
	}
	d, keys := doc.NewDecoder(name), doc.Node{Kind: doc.Map}
	if name != "" {
		data, err := read(filepath.Join(root, name), name)
		if err != nil {
			return p, err
		}
		docs, err := doc.ParseYAML(name, data)
		if err != nil {
			return p, err
		}
		for _, n := range docs {
			if n.Kind != doc.Map {
				d.Errorf(&n, "want settings such as \"pass_rate: 0.9\", not %s", n.Kind)
				continue
			}
			keys.Items = append(keys.Items, n.Items...)
		}
		for _, n := range keys.Items {
			if n.Kind == doc.Null { // such as a variable that a template left empty
				d.Errorf(&n, "%s has no value; give it one, or remove the line", n.Key)
			}
		}
		if d.Decode(&keys, &p); len(d.Errors()) > 0 {
			return policy.Default(), doc.Join(d.Errors())
		}
	}
	p = p.Override(over)
	invalid, ok := p.Validate().(interface{ Unwrap() []error })
	if !ok {
		return p, nil
	}
	for _, err := range invalid.Unwrap() {
		if e, _ := errors.AsType[*policy.Error](err); keys.Get(e.Key) != nil {
			d.Errorf(keys.Get(e.Key), "%w", err)
		} else {
			d.Add(fmt.Errorf("the policy's %w", err))
		}
	}
	return policy.Default(), doc.Join(d.Errors())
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
