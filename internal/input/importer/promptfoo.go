package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// A config is a promptfoo configuration that is being converted.
type config struct {
	*Dataset
	file
	root, defaults *strict.Node
	prompts        []prompt
	providers      []provider
	tests          []test

	// inlined reports that each case holds its filled-in prompt. Otherwise the prompts are
	// templates in the targets, and a case holds the variables.
	inlined         bool
	asked           []string // the variables that the prompts use
	question        string   // the one of them that holds what the user says, if any
	questionIsInput bool     // whether every case has it as its input
	// The targets need each variable in required, and the text of each template in derived, in the metadata.
	required map[string]bool
	derived  []strict.Node

	runsCode, checksRunCode, readsPrompt bool
	kept                                 map[string]bool // the code that stays in the user's files
	graders                              map[string]error
	compiled                             map[string]*template
}

// promptfoo converts a configuration, or a file of tests alone.
func (d *Dataset) promptfoo(f file, root strict.Node) {
	root = d.dereference(f, &root, root, 0)
	cfg := &config{Dataset: d, file: f, root: &root,
		required: map[string]bool{}, kept: map[string]bool{}, graders: map[string]error{}, compiled: map[string]*template{}}
	tests := &root
	if first(&root, "tests", "prompts", "providers", "targets", "defaultTest", "scenarios") != nil {
		cfg.readSettings()
		if tests = first(&root, "tests"); len(list(tests)) == 0 && first(&root, "scenarios", "redteam") == nil {
			tests = &strict.Node{Kind: strict.Map} // with no tests, promptfoo runs each prompt once
		}
	}
	for _, t := range append(cfg.collect(f, tests, 0), cfg.scenarios()...) {
		cfg.tests = append(cfg.tests, cfg.expand(t)...)
	}
	cfg.markGenerators()
	cfg.chooseQuestion()

	ready := !slices.ContainsFunc(cfg.tests, func(t test) bool { return first(t.node, "providerOutput") == nil })
	echoes := len(cfg.providers) == 1 && cfg.providers[0].id == "echo" && cfg.providers[0].transform == nil &&
		!slices.ContainsFunc(cfg.prompts, func(p prompt) bool { return p.code != "" })
	var pairings []pairing
	if cfg.inlined = ready || echoes || cfg.needsInlining(); !ready && !echoes {
		cfg.checksRunCode = slices.ContainsFunc(cfg.tests, func(t test) bool { return hasCode(t.node) })
		pairings = cfg.pairings()
	}
	if cfg.inlined = cfg.inlined || pairings == nil; pairings != nil {
		cfg.setTargets(pairings)
	} else if ready || echoes {
		d.set("target", "none")
	}
	cfg.addCases(pairings != nil, echoes)
}

// needsInlining reports whether some prompt cannot be a target's template.
func (cfg *config) needsInlining() bool {
	return slices.ContainsFunc(cfg.prompts, func(p prompt) bool { return p.generates }) ||
		slices.ContainsFunc(cfg.tests, func(t test) bool { return first(&t.options, "prefix", "suffix") != nil })
}

// hasCode reports whether a test, or any part of one, has code that is given the output.
func hasCode(n *strict.Node) bool {
	kind := strings.TrimPrefix(str(first(n, "type")), "not-")
	return kind == "javascript" || kind == "python" || first(n, "transform", "postprocess", "contextTransform") != nil || isReference(n.Value) ||
		slices.ContainsFunc(n.Items, func(item strict.Node) bool { return item.Key != "vars" && hasCode(&item) })
}

// withoutRemarks returns n without the plain values that people add and promptfoo ignores,
// such as a version or an owner. A key that promptfoo has, or nearly has, is no remark.
func withoutRemarks(n *strict.Node) *strict.Node {
	meaningful := strings.Fields("provider providers prompts assert assertScoringFunction threshold transform expected extensions defaultTest tests nunjucksFilters")
	return &strict.Node{Kind: strict.Map, Items: slices.DeleteFunc(slices.Clone(members(n)), func(item strict.Node) bool {
		return item.Scalar() && naming.Nearest(item.Key, meaningful) == "" && !strings.Contains(strings.ToLower(item.Key), "expect")
	})}
}

func (cfg *config) readSettings() {
	cfg.set("description", first(cfg.root, "description"))
	cfg.loseOthers(cfg.file, withoutRemarks(cfg.root), "description", "prompts", "providers", "targets", "defaultTest", "tests", "scenarios", "evaluateOptions", "commandLineOptions",
		"assertionTemplates", "definitions", "$defs", "derivedMetrics", "env", "redteam",
		"$schema", "outputPath", "outputs", "sharing", "writeLatestResults", "tags", "metadata") // these change no verdict
	if n := first(cfg.root, "redteam"); n != nil {
		cfg.lose(cfg.file, n, "redteam, whose tests promptfoo generates")
	}
	if first(cfg.root, "derivedMetrics") != nil {
		cfg.note("derivedMetrics decide no verdict, and were left out")
	}
	for _, variable := range members(first(cfg.root, "env")) {
		cfg.note("the config sets %s, which was not copied; set it where Assay runs", variable.Key)
	}
	if cfg.defaults = first(cfg.root, "defaultTest"); cfg.defaults != nil && cfg.defaults.Scalar() {
		content, err := cfg.follow(cfg.file, cfg.defaults.Value)
		if cfg.defaults = new(cfg.dereference(cfg.file, &content, content, 0)); err != nil {
			cfg.defaults = new(object("defaultTest", err.Error())) // an unknown key, so that each case reports the error as a loss
		}
	}
	cfg.defaults = &strict.Node{Kind: strict.Map, Items: others(cfg.defaults, "providerOutput", "description")} // which no test inherits
	options := merge(merge(strict.Node{}, first(cfg.root, "evaluateOptions")), first(cfg.root, "commandLineOptions"))
	if repeat := first(&options, "repeat"); repeat != nil && repeat.Value != "1" {
		cfg.set("trials", object("count", repeat, "pass", "all"))
	}
	if grader := first(&options, "grader"); grader != nil {
		cfg.defaults = new(inherit(cfg.defaults, new(object("options", object("provider", grader)))))
	}
	cfg.policy = object("concurrency", first(&options, "maxConcurrency"))
	cfg.loseOthers(cfg.file, &options, "repeat", "grader", "maxConcurrency",
		"delay", "cache", "showProgressBar", "progressBar", "table", "verbose", "share", "write", "output", "timeoutMs", "maxEvalTimeMs", "envPath") // these change no verdict
	cfg.readPrompts(first(cfg.root, "prompts"))
	cfg.providers = cfg.providersIn(first(cfg.root, "providers", "targets"), 0)
}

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
func (cfg *config) addCases(hasTarget, echoes bool) {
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
	for _, c := range cases {
		if anyChecks && !gates(c.checks) {
			c.checks = append(c.checks, object("name", "answers", "type", "length", "min", 1.0))
			cfg.note("a test with no assertion passes in promptfoo if the provider answers, so such cases check only that")
		}
		c.finish(echoes)
	}
}

func gates(checks []strict.Node) bool {
	return slices.ContainsFunc(checks, func(e strict.Node) bool { return str(e.Get("severity")) != "report" })
}

// finish adds the case. If echoes is set, its prompt is its answer.
func (c promptfooCase) finish(echoes bool) {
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
		input = str(first(&c.test.options, "prefix")) + input + str(first(&c.test.options, "suffix"))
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
	if output == nil && echoes {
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

func (m message) node() strict.Node { return object("role", m.role, "content", textNode(m.content)) }

// wholePrompt returns the text that promptfoo gives a provider.
func wholePrompt(messages []message) string {
	if len(messages) == 1 {
		return messages[0].content
	}
	var all []strict.Node
	for _, m := range messages {
		all = append(all, m.node())
	}
	return dump(node(all), []strict.Node{node(2.0)}).Value
}

// metadata returns the test's own metadata, its variables, and what the targets and the code need.
func (c promptfooCase) metadata(prompt string) strict.Node {
	cfg := c.cfg
	values := merge(strict.Node{Items: others(first(c.node, "metadata"), "tags")}, &c.vars.Node)
	if cfg.refer(cfg.question) == "{{input}}" && !cfg.runsCode && !cfg.required[cfg.question] {
		values.Items = slices.DeleteFunc(values.Items, func(v strict.Node) bool { return v.Key == cfg.question })
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.required)) {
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
