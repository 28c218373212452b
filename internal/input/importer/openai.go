package importer

import (
	"cmp"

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
		c.add(checks, "input", input, "history", history, "expected", expected, "metadata", strict.Node{Kind: strict.Map, Items: others(&sample, "input", "ideal")})
	}
}
