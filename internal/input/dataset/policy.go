package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

func isPolicy(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name == "policy.yaml" || name == "policy.yml"
}

// LoadPolicy returns the default policy, overridden in turn by the policy file in
// root, by the policy in set's headers, and by over. It validates the result. Where set
// names no judge or embedding model, it is given the file's.
func LoadPolicy(root string, set *Set, over policy.Policy) (policy.Policy, error) {
	file, err := readPolicy(root)
	if err != nil {
		return policy.Default(), err
	}
	set.inheritModels(&file)
	layers := []layer{file}
	if header := set.origins["policy"]; set.Policy != nil {
		layers = append(layers, layer{strict.NewDecoder(header.pos.File), *header.node})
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
	return policy.Default(), strict.Join(errs)
}

// policyModels are the keys of the policy file that are no part of the bar.
type policyModels struct {
	// Judge is the judge of evaltest.Assert, and of the suites that name none.
	Judge *[]Judge `json:"judge"`
	// Embeddings is the model for similar checks, where no other is named.
	Embeddings *llm.Config `json:"embeddings"`
}

// inheritModels takes the models out of the policy file, which keeps any errors in them.
func (s *Set) inheritModels(file *layer) {
	fields, given := strict.FieldsOf(reflect.TypeFor[policyModels]()), strict.Node{Kind: strict.Map}
	file.keys.Items = slices.DeleteFunc(file.keys.Items, func(n strict.Node) bool {
		if fields.Find(n.Key) == nil {
			return false
		}
		given.Items = append(given.Items, n)
		return true
	})
	var models policyModels
	file.checkValues(&given)
	file.Decode(&given, &models)
	origins := originsOf(file.Decoder, &given)
	maps.Copy(origins, s.origins)
	s.Judge, s.Embeddings, s.origins = cmp.Or(s.Judge, models.Judge), cmp.Or(s.Embeddings, models.Embeddings), origins
}

// A layer is the policy settings from one file. Each is decoded on top of the
// earlier layers. [policy.Policy.Override] would take an explicit zero for an
// unset key, and hide the mistake.
type layer struct {
	*strict.Decoder
	keys strict.Node
}

func (l layer) apply(p *policy.Policy) error {
	l.checkValues(&l.keys)
	l.Decode(&l.keys, p)
	return strict.Join(l.Errors())
}

// checkValues refuses a key with no value, such as a variable that a template left empty.
func (l layer) checkValues(n *strict.Node) {
	for _, item := range n.Items {
		if item.Kind == strict.Null && n.Kind == strict.Map {
			l.Errorf(&item, "%s has no value; give it one, or remove the line", item.Key)
		}
		l.checkValues(&item)
	}
}

func readPolicy(root string) (layer, error) {
	name, err := policyFile(root)
	l := layer{strict.NewDecoder(name), strict.Node{Kind: strict.Map}}
	if err != nil || name == "" {
		return l, err
	}
	data, err := read(filepath.Join(root, name), name)
	if err != nil {
		return l, err
	}
	docs, err := strict.ParseYAML(name, data)
	for _, n := range docs {
		if n.Kind != strict.Map {
			l.Errorf(&n, "want settings such as \"pass_rate: 0.9\", not %s", n.Kind)
			continue
		}
		l.keys.Items = append(l.keys.Items, n.Items...)
	}
	return l, err
}

// policyFile returns the name of the one policy file in root, or "".
func policyFile(root string) (string, error) {
	found, err := policiesIn(root)
	if len(found) > 1 {
		return "", fmt.Errorf("%s are both here; keep one", strings.Join(found, " and "))
	}
	return strings.Join(found, ""), err
}

// policiesIn returns the names of the policy files in dir. It ignores letter case,
// so that a policy which works on a case-insensitive system is not ignored on another.
func policiesIn(dir string) (names []string, _ error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if isPolicy(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// checkPolicy records an error for a policy file that would be ignored, which is
// any but the suite's own.
func (l *loader) checkPolicy(path string) {
	name, _ := policyFile(l.root) // LoadPolicy reports this error
	if !disk.SameFile(filepath.Join(l.root, name), path) {
		l.stray(path, 0, "this policy would be ignored, as the suite's is read from %s; move its keys there or under a header's \"policy\", or run this folder as a suite of its own",
			filepath.Join(l.root, "policy.yaml"))
	}
}

// checkPoliciesBeside looks for ignored policy files next to the case files, since
// a dataset given as a file or a glob does not walk their folders. It skips
// folders outside the root, which may belong to another package.
func (l *loader) checkPoliciesBeside(paths []string) {
	checked := map[string]bool{}
	for _, path := range paths {
		if dir := filepath.Dir(path); !checked[dir] && isBelow(l.root, dir) {
			checked[dir] = true
			names, err := policiesIn(dir)
			l.unreadable(dir, err)
			for _, name := range names {
				l.checkPolicy(filepath.Join(dir, name))
			}
		}
	}
}
