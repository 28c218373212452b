package importer

import (
	"cmp"
	"strings"

	"example.com/assay/internal/base/strict"
)

// openai converts the samples of an openai/evals eval.
func (d *Dataset) openai(f file, root strict.Node) {
	if d.options.Match == "" {
		d.note("an answer must start with an ideal one, as the Match class has it; for another class, use --match")
	}
	kind := map[string]string{"includes": "contains", "equals": "equals"}[d.options.Match]
	for _, sample := range root.AsList() {
		input, history, ok := conversation(first(&sample, "input"))
		c := d.draft(f, &sample, input)
		if !ok || input == "" {
			c.block("its input is neither text nor messages that end with a question: %s", describe(sample.At("input")))
		}
		var checks []strict.Node
		expected := ""
		for _, ideal := range list(first(&sample, "ideal")) {
			checks, expected = append(checks, object("type", cmp.Or(kind, "starts_with"), "value", str(&ideal))), cmp.Or(expected, str(&ideal))
		}
		if checks == nil {
			c.block("it has no ideal answer, so its eval's own code graded it")
		} else {
			checks = []strict.Node{anyOf(checks)}
		}
		c.add(checks, "input", input, "history", history, "expected", expected, "metadata", *without(&sample, "input", "ideal"))
	}
}

// conversation splits an input, which is text or chat messages, into the last
// thing that the user says and what comes before it.
func conversation(n *strict.Node) (input string, history []strict.Node, ok bool) {
	if n == nil || n.Scalar() {
		return str(n), nil, true
	}
	for _, m := range n.AsList() {
		role, content := str(first(&m, "role")), first(&m, "content")
		if role == "" || content == nil || !content.Scalar() {
			return "", nil, false
		}
		// An older convention gives examples as system messages named example_user or
		// example_assistant.
		if speaker, isExample := strings.CutPrefix(str(first(&m, "name")), "example_"); isExample {
			role = speaker
		}
		history = append(history, object("role", role, "content", textNode(content.Value)))
	}
	last := len(history) - 1
	if last < 0 || last > 0 && str(history[last].Get("role")) == "assistant" {
		return "", nil, false
	}
	return str(history[last].Get("content")), history[:last], true
}
