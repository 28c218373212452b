package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/table"
)

// testKeys are the keys that agentv files use for their list of cases.
var testKeys = []string{"tests", "evalcases"}

// An agentvSuite holds what an agentv file says of all its cases.
type agentvSuite struct {
	*Dataset
	file
	root, defaults *strict.Node
	shared         []strict.Node // the checks
	prompts        []strict.Node // each a text or messages, with its label as its key
}

// agentv converts an agentv dataset, in its present form or an earlier one.
func (d *Dataset) agentv(f file, root strict.Node) {
	s, tests := &agentvSuite{Dataset: d, file: f}, &root
	if own := first(&root, testKeys...); own != nil {
		s.root, tests = &root, own
		s.readSettings()
	}
	if s.prompts == nil {
		s.prompts = []strict.Node{{}}
	}
	s.tests(f, tests, 0)
}

func (s *agentvSuite) readSettings() {
	execution, options := first(s.root, "execution"), first(s.root, "evaluate_options")
	s.set("name", first(s.root, "dataset", "name"))
	s.set("description", first(s.root, "description"))
	s.loseOthers(s.file, s.root, append(testKeys, "dataset", "name", "description", "execution", "evaluate_options", "prompts", "providers", "assert", "assertions",
		"default_test", "environment", "defaults", "threshold", "tags", "metadata", "$schema", "version", "author", "license", "governance")...) // the last five are for people
	s.loseOthers(s.file, execution, "target", "evaluators", "trials", "threshold")
	s.loseOthers(s.file, options, "repeat", "max_concurrency", "budget_usd")
	if budget := first(options, "budget_usd"); budget != nil {
		s.note("to limit what a run spends, give it --budget usd=%s", str(budget))
	}
	if environment := first(s.root, "environment"); environment != nil {
		if err := s.environment(environment); err != nil {
			s.lose(s.file, environment, "the environment: %v", err)
		}
	}
	if first(s.root, "defaults") != nil {
		s.note("defaults picks providers by name, and was left out")
	}
	s.policy = object("concurrency", first(options, "max_concurrency"))
	s.trials(cmp.Or(first(execution, "trials"), first(options, "repeat")))
	s.defaults = first(s.root, "default_test")
	s.loseOthers(s.file, s.defaults, "vars", "assert", "threshold", "metadata")
	s.shared = slices.Concat(list(first(execution, "evaluators")), list(first(s.root, "assert", "assertions")), list(first(s.defaults, "assert")))
	providers := list(first(s.root, "providers"))
	if len(providers) > 1 {
		s.Ungated = fmt.Sprintf("agentv gates each of the file's %d providers, but this dataset names none. List them under variants, with gate_all_variants: true", len(providers))
	}
	for _, p := range providers {
		if !p.Scalar() {
			s.lose(s.file, &p, "the provider %s", str(first(&p, "label", "id")))
		}
	}
	for i, entry := range list(first(s.root, "prompts")) {
		p, err := node(cmp.Or(first(&entry, "prompt", "raw", "messages"), &entry)), error(nil)
		if ref := str(first(&entry, "file")); ref != "" || isReference(p.Value) {
			p, err = s.follow(s.file, cmp.Or(ref, p.Value))
		}
		if p.Key = cmp.Or(str(first(&entry, "label", "id")), fmt.Sprint("prompt ", i+1)); err != nil || p.Kind == strict.Map {
			s.lose(s.file, &entry, "the prompt %s: %v", p.Key, cmp.Or(err, errors.New("it is neither text nor messages")))
		} else {
			s.prompts = append(s.prompts, p)
		}
	}
}

// trials converts trials of which any or all must pass. The other strategies average scores.
func (s *agentvSuite) trials(n *strict.Node) {
	pass, known := map[string]string{"": "any", "passatk": "any", "passany": "any", "passall": "all"}[naming.Key(str(first(n, "strategy")))]
	if !known {
		s.lose(s.file, n, "%s", describe(n))
	} else if n != nil {
		s.set("trials", object("count", cmp.Or(first(n, "count"), n), "pass", pass))
		s.loseOthers(s.file, n, "count", "strategy", "early_exit")
	}
}

// tests converts a list of tests, and of the files and folders that hold more.
func (s *agentvSuite) tests(f file, tests *strict.Node, depth int) {
	for _, test := range list(tests) {
		if s.tooLarge {
			return
		} else if test.Kind == strict.Map {
			for _, p := range s.prompts {
				(&agentvCase{draft: s.draft(f, &test, str(first(&test, "id"))), suite: s, test: &test}).convert(p)
			}
			continue
		}
		files, err := f.beside(test.Value)
		if info, statErr := os.Stat(filepath.Join(string(f.dir()), test.Value)); statErr == nil && info.IsDir() {
			files, err = f.beside(filepath.Join(test.Value, "*", "case.y*ml"))
		}
		if !test.Scalar() || depth > 2 {
			files, err = nil, errors.New("they are neither tests nor a file of them")
		}
		for _, f := range files {
			content, readErr := s.read(f)
			for i := 0; i < len(content.Items) && table.Is(string(f)); i++ {
				content.Items[i] = agentvRow(content.Items[i])
			}
			if content.Kind == strict.Map {
				content = merge(object("id", filepath.Base(string(f.dir()))), &content)
			}
			if err = errors.Join(err, readErr); readErr == nil {
				s.tests(f, &content, depth+1)
			}
		}
		if err != nil {
			s.lose(f, &test, "some tests: %v", err)
		}
	}
}

// agentvRow adapts a test that was read from a table, where agentv has an id column, and may put "vars." before a name.
func agentvRow(test strict.Node) strict.Node {
	vars := others(first(&test, "vars"), "id")
	for i := range vars {
		vars[i].Key = strings.TrimPrefix(vars[i].Key, "vars.")
	}
	return with(test, "id", first(first(&test, "vars"), "id"), "vars", &strict.Node{Kind: strict.Map, Items: vars})
}
