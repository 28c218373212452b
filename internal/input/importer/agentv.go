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
	for _, p := range list(first(s.root, "providers")) {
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
		if test.Kind == strict.Map {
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

// An agentvCase is a test on its way to being a case.
type agentvCase struct {
	*draft
	suite              *agentvSuite
	test               *strict.Node
	vars               variables
	criteria, expected string
	reference          *strict.Node // the expected output, as it was given
	runsCode           bool
}

func (c *agentvCase) convert(prompt strict.Node) {
	s, test := c.suite, c.test
	execution := first(test, "execution")
	c.blockOthers(test, "id", "criteria", "expected_outcome", "input", "input_messages", "expected_output", "expected_messages", "vars", "assert", "assertions",
		"execution", "evaluators", "rubrics", "metadata", "description", "conversation_id", "threshold", "tags", "turns",
		"mode", "aggregation", "on_turn_failure") // every turn must pass, which is at least as strict as these
	c.blockOthers(execution, "target", "evaluators", "skip_defaults", "threshold")
	c.vars = variables{merge(merge(strict.Node{}, first(s.defaults, "vars")), first(test, "vars"))}
	c.criteria = strings.TrimSpace(str(first(test, "criteria", "expected_outcome")))
	c.readReference()

	said, err := c.messages(prompt)
	var input string
	if last := len(said) - 1; first(test, "turns") == nil && last >= 0 && said[last].role == "user" {
		input, said = said[last].content, said[:last]
	} else if first(test, "turns") == nil {
		err = cmp.Or(err, errors.New("it does not end with a question"))
	}
	if err != nil {
		c.block("its input: %v", err)
	}
	var history, turns []strict.Node
	for _, m := range said {
		history = append(history, m.node())
	}
	for _, turn := range list(first(test, "turns")) {
		c.blockOthers(&turn, "input", "assert", "assertions", "expected_output")
		turns = append(turns, object("input", first(&turn, "input"), "expected", first(&turn, "expected_output"), "evaluators", c.verdict(list(first(&turn, "assert", "assertions")))))
	}

	theirs := slices.Concat(list(first(execution, "evaluators")), list(first(test, "evaluators")), list(first(test, "assert", "assertions")))
	if !isTrue(first(execution, "skip_defaults")) {
		theirs = append(theirs, s.shared...)
	}
	if rubrics := first(test, "rubrics"); rubrics != nil {
		theirs = append(theirs, object("type", "rubric", "rubrics", rubrics))
	}
	if theirs == nil && c.criteria+c.expected != "" {
		theirs = []strict.Node{object("type", "llm_judge")}
	}
	checks := c.verdict(theirs)

	id, segment := str(first(test, "id")), ""
	if segment = prompt.Key; len(s.prompts) == 1 {
		segment = ""
	} else if id != "" {
		id += " " + segment
	}
	c.add(checks, "id", id, "description", cmp.Or(str(first(test, "description")), c.criteria), "input", input, "history", history, "turns", turns,
		"segment", segment, "tags", tags(first(s.root, "tags"), first(test, "tags")), "expected", c.expected, "metadata", c.metadata())
}

// tags returns the tags in some lists, or in mappings as KEY:VALUE.
func tags(lists ...*strict.Node) (all []strict.Node) {
	for _, n := range lists {
		for _, item := range members(n) {
			all = append(all, node(item.Key+":"+str(&item)))
		}
		if n != nil && n.Kind != strict.Map {
			all = append(all, n.AsList()...)
		}
	}
	return all
}

func (c *agentvCase) metadata() strict.Node {
	values := merge(merge(merge(strict.Node{}, first(c.suite.root, "metadata")), first(c.suite.defaults, "metadata")), first(c.test, "metadata"))
	if !c.runsCode {
		return values
	}
	return with(metadata(values, true), "criteria", c.criteria)
}

// readReference sets the expected answer, which can be the last of some messages.
func (c *agentvCase) readReference() {
	c.reference = cmp.Or(first(c.test, "expected_output", "expected_messages"), first(&c.vars.Node, "expected_output"))
	n := c.reference
	if messages := list(n); len(messages) > 0 && first(&messages[0], "role") != nil {
		n = first(&messages[len(messages)-1], "content")
	}
	c.expected = strings.TrimSpace(str(n))
	if filled, err := c.vars.expand(c.expected); err == nil {
		c.expected = filled
	}
}

// messages returns what a case says, under a prompt that may be null.
func (c *agentvCase) messages(prompt strict.Node) (said []message, err error) {
	input := cmp.Or(first(c.test, "input", "input_messages"), c.vars.get("input"))
	if t, _ := compile(strings.TrimSpace(prompt.Value)); t != nil && len(t.names) == 1 && len(t.body) == 3 && t.body[0].text+t.body[2].text == "" && t.body[1].name != "" {
		input = cmp.Or(c.vars.get(t.names[0]), input) // a prompt that is one variable stands for its value, which can be messages
	} else if prompt.Kind != strict.Null {
		resolved, _ := c.vars.resolve() // agentv leaves a variable that it cannot fill in
		if prompt, err = resolved.expandAll(prompt); err != nil {
			return nil, err
		}
		input = &prompt
	}
	items := list(input)
	if len(items) > 0 && first(&items[0], "role") == nil {
		items = []strict.Node{object("role", "user", "content", input)}
	}
	for _, item := range items {
		if rest := others(&item, "role", "content", "name"); len(rest) > 0 {
			return nil, fmt.Errorf("a message has %s", rest[0].Key)
		}
		content, err := c.content(first(&item, "content"))
		if err != nil {
			return nil, err
		}
		said = append(said, message{role: str(first(&item, "role")), content: content})
	}
	return said, nil
}

// content returns a message's text, with each text file written out as agentv does. It attaches the other files.
func (c *agentvCase) content(n *strict.Node) (string, error) {
	if n == nil || n.Kind != strict.List || len(n.Items) == 0 || first(&n.Items[0], "type") == nil {
		return str(n), nil
	}
	var parts []string
	for _, part := range n.Items {
		value := str(first(&part, "value", "text", "path"))
		if kind := str(first(&part, "type")); kind == "text" {
			parts = append(parts, value)
			continue
		} else if kind != "file" && kind != "image" {
			return "", fmt.Errorf("it has a part of the type %s", kind)
		}
		f, err := c.locate(value)
		var content string
		if err == nil && f.is(attachable) {
			content, err = c.attach(f)
			c.attachments = append(c.attachments, node(content))
		} else if err == nil {
			content, err = f.text()
			parts = append(parts, fmt.Sprintf("<file path=%q>\n%s\n</file>", value, strings.TrimSpace(content)))
		}
		if err != nil {
			return "", err
		}
	}
	return strings.Join(parts, "\n"), nil
}

// locate finds a file as agentv does: from the case's folder, or from any above it in its repository.
func (c *agentvCase) locate(ref string) (file, error) {
	for dir := string(c.draft.dir()); ; dir = filepath.Join(dir, "..") {
		path := filepath.Join(dir, strings.TrimPrefix(ref, "file://"))
		if _, err := os.Stat(path); err == nil {
			return file(path), nil
		}
		absolute, _ := filepath.Abs(dir)
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || filepath.Dir(absolute) == absolute {
			return "", fmt.Errorf("there is no file %s", ref)
		}
	}
}
