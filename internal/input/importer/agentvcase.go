package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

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
	c.vars = c.variables(union(first(s.defaults, "vars"), first(test, "vars")))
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

	id, segment := str(first(test, "id")), prompt.Key
	if len(s.prompts) == 1 {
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
	values := union(first(c.suite.root, "metadata"), first(c.suite.defaults, "metadata"), first(c.test, "metadata"))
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
	if t, _ := compile(strings.TrimSpace(prompt.Value)); t != nil && t.Variable() != "" {
		input = cmp.Or(c.vars.get(t.Variable()), input) // a prompt that is one variable stands for its value, which can be messages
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
	for dir := string(c.dir()); ; dir = filepath.Join(dir, "..") {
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
