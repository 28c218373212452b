package importer

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// expand returns t once for each combination of its variables, with their files read
// and their references to each other filled in.
func (cfg *config) expand(t test) (all []test) {
	defaults := cfg.defaults
	if isTrue(first(first(t.node, "options"), "disableDefaultAsserts")) {
		defaults = without(defaults, "assert")
	}
	t.node = new(inherit(defaults, t.node))
	t.options = union(first(t.node, "options"))
	t.vars = cfg.variables(union())
	vars := union()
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
	for done, v := range vars.Items {
		values, err := cfg.choices(t, v)
		if len(values) > 1 && !cfg.afford(len(all)*len(values)*(1+done)) {
			return nil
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
	t.vars.Items, t.err = append(slices.Clip(t.vars.Items), c.Node), errors.Join(t.err, err)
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
	unknown := cfg.prompts == nil // as it is with a function, too
	for _, p := range cfg.prompts {
		used, unknown = append(used, p.inText...), unknown || p.code != ""
	}
	var candidates []string
	for _, t := range cfg.tests {
		for _, v := range t.vars.Items {
			if (unknown && used == nil || slices.Contains(used, v.Key)) && t.files[v.Key] == "" && !slices.Contains(candidates, v.Key) {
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
