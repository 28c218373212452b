package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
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

// maxCombinations limits the cases that one test may stand for.
const maxCombinations = 100_000

// collect adds the tests in a list of tests and of the files that hold more.
func (cfg *config) collect(f file, tests *strict.Node, depth int) (found []test) {
	for _, n := range list(tests) {
		if n.Kind == strict.Map && first(&n, "path") == nil {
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
					t.node = new(inherit(shared.node, t.node))
					found = append(found, t)
				}
			}
		}
	}
	return found
}

// inherit returns a test with what it takes from defaults.
func inherit(defaults, n *strict.Node) strict.Node {
	merged := merge(merge(strict.Node{Line: n.Line}, defaults), n)
	for _, key := range []string{"vars", "assert"} {
		merged = with(merged, key, slices.Concat(list(first(defaults, key)), list(first(n, key))))
	}
	for _, key := range []string{"options", "metadata"} {
		merged = with(merged, key, merge(merge(strict.Node{}, first(defaults, key)), first(n, key)))
	}
	return merged
}

// expand returns t once for each combination of its variables, with their files read
// and their references to each other filled in.
func (cfg *config) expand(t test) (all []test) {
	defaults := cfg.defaults
	if isTrue(first(first(t.node, "options"), "disableDefaultAsserts")) {
		defaults = &strict.Node{Kind: strict.Map, Items: others(defaults, "assert")}
	}
	t.node = new(inherit(defaults, t.node))
	t.options = merge(strict.Node{}, first(t.node, "options"))
	vars := merge(strict.Node{}, nil)
	for _, n := range list(first(t.node, "vars")) {
		if !n.Scalar() {
			vars = merge(vars, &n)
			continue
		}
		files, err := cfg.find(t.file, n.Value, file.beside)
		t.err = errors.Join(t.err, err)
		for _, f := range files {
			content, err := cfg.read(f)
			vars, t.err = merge(vars, &content), errors.Join(t.err, err)
		}
	}
	all = []test{t}
	for _, v := range vars.Items {
		values, err := cfg.choices(t, v)
		if len(all)*len(values) > maxCombinations {
			values, err = values[:1], errors.New("its vars have too many combinations")
		}
		var next []test
		for _, sofar := range all {
			for _, value := range values {
				next = append(next, sofar.with(value, err))
			}
		}
		all = next
	}
	for i := range all {
		resolved, err := all[i].vars.resolve()
		all[i].vars, all[i].err = resolved, errors.Join(all[i].err, err)
	}
	return all
}

// find looks for a file from the folder of a test's file, and then from the config's.
func (cfg *config) find(from file, ref string, look func(file, string) ([]file, error)) ([]file, error) {
	if found, err := look(from, ref); err == nil {
		return found, nil
	}
	return look(cfg.file, ref)
}

// A choice is one value of a variable.
type choice struct {
	strict.Node
	attached file
}

func (t test) with(c choice, err error) test {
	t.vars.Kind, t.vars.Items, t.err = strict.Map, append(slices.Clip(t.vars.Items), c.Node), errors.Join(t.err, err)
	if c.attached != "" {
		files := map[string]file{c.Key: c.attached}
		maps.Copy(files, t.files)
		t.files = files
	}
	return t
}

// choices returns the values that a variable takes in turn: promptfoo runs a test once
// for each item of a list of texts, and for each file that a pattern matches.
func (cfg *config) choices(t test, v strict.Node) (all []choice, err error) {
	values := []strict.Node{v}
	if v.Kind == strict.List && len(v.Items) > 0 && v.Items[0].Kind == strict.Text && !isTrue(first(&t.options, "disableVarExpansion")) {
		values = v.Items
	}
	for _, value := range values {
		if value.Key = v.Key; !isReference(value.Value) && !strings.HasPrefix(value.Value, "package:") {
			value.Value = strings.TrimSuffix(value.Value, "\n")
			all = append(all, choice{Node: value})
			continue
		}
		files, findErr := cfg.find(t.file, value.Value, file.beside)
		if err = errors.Join(err, findErr); findErr != nil {
			all = append(all, choice{Node: value})
		}
		for _, f := range files {
			c, readErr := cfg.choiceIn(f)
			c.Kind, c.Key = strict.Text, v.Key
			all, err = append(all, c), errors.Join(err, readErr)
		}
	}
	if err != nil {
		err = fmt.Errorf("its variable %s: %w", v.Key, err)
	}
	return all, err
}

func (cfg *config) choiceIn(f file) (c choice, err error) {
	switch {
	case f.is(attachable):
		c.attached, c.Value = f, attachedMark+filepath.Base(string(f))+"]"
	case f.is(".mp3 .wav .ogg .flac .m4a .aac .opus .mp4 .webm .mov .avi .bmp .svg"):
		err = fmt.Errorf("%s is neither text, a PDF nor an image that can be attached", f)
	case f.is(".yaml .yml"):
		var content strict.Node
		content, err = cfg.read(f)
		c.Value = string(content.JSON())
	default:
		c.Value, err = f.text()
		c.Value = strings.TrimSpace(c.Value)
	}
	return c, err
}

// questionNames are the usual names of the variable that holds what the user says.
var questionNames = strings.Fields("input query question prompt message user_input user_message user_query inquiry text body")

// chooseQuestion picks the variable that becomes each case's input, from those that the prompts use.
func (cfg *config) chooseQuestion() {
	var used []string
	for _, p := range cfg.prompts {
		used = append(used, p.names...)
	}
	var candidates []string
	for _, t := range cfg.tests {
		for _, v := range t.vars.Items {
			if (used == nil || slices.Contains(used, v.Key)) && t.files[v.Key] == "" && !slices.Contains(candidates, v.Key) {
				candidates = append(candidates, v.Key)
			}
		}
	}
	if cfg.asked = candidates; len(candidates) == 1 {
		cfg.question = candidates[0]
	} else if i := slices.IndexFunc(questionNames, func(name string) bool { return slices.Contains(candidates, name) }); i >= 0 {
		cfg.question = questionNames[i]
	}
	cfg.questionIsInput = !slices.ContainsFunc(cfg.tests, func(t test) bool {
		v := t.vars.get(cfg.question)
		return v == nil || v.Kind != strict.Text || text.Blank(v.Value)
	})
}

// refer returns how an Assay template names a variable.
func (cfg *config) refer(name string) string {
	if name == cfg.question && cfg.questionIsInput && !cfg.inlined {
		return "{{input}}"
	}
	return "{{metadata." + name + "}}"
}

// summary returns a test's question, or else the variables that it asks with.
func (cfg *config) summary(t test) string {
	if question := t.vars.get(cfg.question); question != nil && !text.Blank(str(question)) {
		return str(question)
	}
	var lines []string
	for _, v := range t.vars.Items {
		if slices.Contains(cfg.asked, v.Key) {
			lines = append(lines, v.Key+": "+str(&v))
		}
	}
	return strings.Join(lines, "\n")
}
