package importer

import (
	"cmp"
	"errors"
	"slices"

	"example.com/assay/internal/base/strict"
)

// A test is one promptfoo test, with one combination of its variables.
type test struct {
	file
	node    *strict.Node
	options strict.Node
	vars    variables
	files   map[string]file // the variables that are images or PDFs
	err     error           // about its variables
}

// transform returns the code that t applies to the output before any assertion, or nil.
func (t test) transform() *strict.Node { return first(&t.options, "transform", "postprocess") }

// collect adds the tests in a list of tests and of the files that hold more.
func (cfg *config) collect(f file, tests *strict.Node, depth int) (found []test) {
	for _, n := range list(tests) {
		if !cfg.afford(1) {
			return nil
		} else if n.Kind == strict.Map && first(&n, "path") == nil {
			found = append(found, test{file: f, node: &n})
			continue
		}
		files, err := f.beside(str(cmp.Or(first(&n, "path"), &n)))
		if n.Kind == strict.List || depth > 2 {
			files, err = nil, errors.New("they are neither tests nor a file of them")
		}
		for _, f := range files {
			content, readErr := cfg.read(f)
			if err = errors.Join(err, readErr); readErr == nil {
				found = append(found, cfg.collect(f, new(cfg.dereference(f, &content, content, 0)), depth+1)...)
			}
		}
		if err != nil {
			cfg.lose(f, &n, "some tests: %v", err)
		}
	}
	return found
}

// scenarios returns each test of each scenario, under each of its configs.
func (cfg *config) scenarios() (found []test) {
	for _, n := range list(first(cfg.root, "scenarios")) {
		content, err := n, error(nil)
		if n.Scalar() {
			content, err = cfg.follow(cfg.file, n.Value)
		}
		if err != nil {
			cfg.lose(cfg.file, &n, "a scenario: %v", err)
		}
		for _, scenario := range list(&content) {
			cfg.loseOthers(cfg.file, &scenario, "description", "config", "tests")
			empty := &strict.Node{Kind: strict.Map, Line: scenario.Line}
			tests := cfg.collect(cfg.file, cmp.Or(first(&scenario, "tests"), empty), 0)
			for _, shared := range cfg.collect(cfg.file, cmp.Or(first(&scenario, "config"), empty), 0) {
				for _, t := range tests {
					if t.node = new(inherit(shared.node, t.node)); !cfg.afford(t.node.Size()) {
						return nil
					}
					found = append(found, t)
				}
			}
		}
	}
	return found
}

// inherit returns a test with what it takes from defaults.
func inherit(defaults, n *strict.Node) strict.Node {
	merged := merge(strict.Node{Line: n.Line}, defaults, n)
	for _, key := range []string{"vars", "assert"} {
		merged = with(merged, key, slices.Concat(list(first(defaults, key)), list(first(n, key))))
	}
	for _, key := range []string{"options", "metadata"} {
		merged = with(merged, key, union(first(defaults, key), first(n, key)))
	}
	return merged
}
