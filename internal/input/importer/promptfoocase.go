package importer

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// A promptfooCase is a test on its way to being a case.
type promptfooCase struct {
	*draft
	test
	cfg    *config
	prompt *prompt // the one that it holds, if any
	checks []strict.Node
}

// addCases converts every test's checks before it adds any case, as the code in one
// decides what all must keep in their metadata.
func (cfg *config) addCases(hasTarget bool) {
	prompts := []*prompt{nil}
	if cfg.inlined && cfg.prompts != nil {
		prompts = nil
		for i := range cfg.prompts {
			prompts = append(prompts, &cfg.prompts[i])
		}
	}
	var cases []promptfooCase
	for _, t := range cfg.tests {
		for _, p := range prompts {
			if !cfg.afford(1) {
				return
			}
			c := promptfooCase{draft: cfg.draft(t.file, t.node, cmp.Or(str(first(t.node, "description")), cfg.summary(t))), test: t, cfg: cfg, prompt: p}
			if t.err != nil {
				c.block("%v", t.err)
			}
			c.blockOthers(withoutRemarks(t.node), "description", "vars", "assert", "threshold", "metadata", "options", "providerOutput")
			c.blockOthers(&t.options, "prefix", "suffix", "disableVarExpansion", "disableDefaultAsserts", "disableConversationVar", "runSerially",
				"provider", "rubricPrompt", "transform", "postprocess")
			if hasTarget && first(t.node, "providerOutput") != nil {
				c.block("its providerOutput, as other tests here need the target; move it to a file with target: none")
			}
			c.checks = c.convertChecks()
			cases = append(cases, c)
		}
	}
	anyChecks := slices.ContainsFunc(cases, func(c promptfooCase) bool { return gates(c.checks) })
	for i, c := range cases {
		if anyChecks && !gates(c.checks) {
			cases[i].checks = append(cases[i].checks, c.answers())
		}
	}
	for _, c := range cases {
		if c.finish(); cfg.tooLarge {
			return
		}
	}
}

// answers returns the check for a test with no assertion, which can fail only in its provider or its transform.
func (c promptfooCase) answers() strict.Node {
	c.note("a test with no assertion passes in promptfoo if the provider answers, so such cases check only that")
	check := object("name", "answers", "type", "length", "min", 1.0)
	flags, err := c.cfg.transformFlags(c.test.file, c.transform())
	if err == nil {
		check, err = c.cfg.withTransform(check, "transform", flags)
	}
	if err != nil {
		return c.placeholder("%v", err)
	}
	return check
}

func gates(checks []strict.Node) bool {
	return slices.ContainsFunc(checks, func(e strict.Node) bool { return str(e.Get("severity")) != "report" })
}

// finish adds the case.
func (c promptfooCase) finish() {
	cfg := c.cfg
	input, segment := cfg.summary(c.test), ""
	var messages []message
	var history []strict.Node
	if p := c.prompt; p != nil || cfg.prompts != nil && cfg.prompts[0].code == "" {
		var err error
		if messages, err = cfg.filled(c.test, *cmp.Or(p, &cfg.prompts[0])); err != nil && p != nil {
			c.block("%v", err)
		}
	} else if cfg.prompts == nil {
		input = str(first(&c.options, "prefix")) + input + str(first(&c.options, "suffix"))
	}
	c.vars.Items = slices.Clone(c.vars.Items) // an attachment may be given another name
	c.attachImages(messages)
	whole := input
	if last := len(messages) - 1; last >= 0 {
		whole = wholePrompt(messages)
		if c.prompt != nil || text.Blank(str(c.vars.get(cfg.question))) {
			input = messages[last].content
		}
		for i := 0; i < last && c.prompt != nil; i++ {
			history = append(history, messages[i].node())
		}
	}
	if c.prompt != nil && len(cfg.prompts) > 1 {
		segment = c.prompt.label
	}
	output := first(c.node, "providerOutput")
	if output == nil && cfg.echoes() {
		output = new(textNode(whole))
	}
	if text.Blank(input) && output == nil && c.attachments == nil && !cfg.inlined {
		input = cmp.Or(str(first(c.node, "description")), "(no variables)") // the target's prompt does not use it
	}
	tags := first(first(c.node, "metadata"), "tags")
	c.add(c.checks, "description", first(c.node, "description", "name", "id"), "input", input, "history", history, "segment", segment, "tags", tags,
		"expected", c.expected(), "metadata", c.metadata(whole),
		"output", object("answer", output, "state", object("structured", output != nil && output.Kind != strict.Text && cfg.runsCode)))
}

// metadata returns the test's own metadata, its variables, and what the targets and the code need.
func (c promptfooCase) metadata(prompt string) strict.Node {
	cfg := c.cfg
	values := union(without(first(c.node, "metadata"), "tags"), &c.vars.Node)
	if cfg.refer(cfg.question) == "{{input}}" && !cfg.runsCode && !cfg.required[cfg.question] {
		values.Items = slices.DeleteFunc(values.Items, func(v strict.Node) bool { return v.Key == cfg.question })
	}
	for _, name := range text.SortedKeys(cfg.required) {
		if cfg.required[name] && c.vars.get(name) == nil {
			values = with(values, name, textNode(""))
		}
	}
	for _, template := range cfg.derived {
		t := c.test
		if strings.HasPrefix(template.Key, bodyKind) {
			t = bodyVariables(t, prompt)
		}
		filled, err := cfg.fill(t, template.Value)
		if values = with(values, template.Key, textNode(filled)); err != nil {
			c.block("%v", err)
		}
	}
	if cfg.readsPrompt && !cfg.inlined && cfg.checksRunCode && cfg.prompts != nil {
		if values = with(values, "_prompt", prompt); len(cfg.prompts) > 1 || cfg.prompts[0].code != "" {
			c.block("its code reads context.prompt, which a check is told only where there is one prompt, and that is a template")
		}
	}
	return metadata(values, cfg.runsCode)
}
