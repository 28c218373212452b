package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// A config holds the promptfoo settings that apply to every test.
type config struct {
	*Dataset
	root, defaults *strict.Node
	prompts        []strict.Node // each is text or chat messages
}

// promptfoo converts a configuration, or a file of tests alone.
func (d *Dataset) promptfoo(f file, root strict.Node) {
	cfg, tests := &config{Dataset: d, root: &root}, &root
	if first(&root, "tests", "prompts", "providers", "defaultTest") != nil {
		cfg.header(f)
		if tests = first(&root, "tests"); tests == nil && first(&root, "scenarios") == nil {
			tests = &strict.Node{Kind: strict.Map} // with no tests, promptfoo runs each prompt once
		}
	}
	cfg.tests(f, tests, 0)
	if d.judged || d.near {
		d.note("promptfoo fails a run on any failed test; for the same, put pass_rate: 1 in policy.yaml")
	}
}

func (cfg *config) header(f file) {
	cfg.set("description", first(cfg.root, "description"))
	cfg.loseOthers(f, cfg.root, "description", "prompts", "providers", "defaultTest", "tests", "assertionTemplates", "$schema",
		"outputPath", "sharing", "writeLatestResults") // the last three are about where results go
	if cfg.defaults = first(cfg.root, "defaultTest"); cfg.defaults != nil && cfg.defaults.Scalar() {
		content, err := cfg.follow(f, cfg.defaults.Value)
		if cfg.defaults = &content; err != nil {
			cfg.defaults = new(object("defaultTest", err.Error())) // an unknown key, so that each case reports the error as a loss
		}
	}
	for _, prompt := range list(first(cfg.root, "prompts")) {
		if err := cfg.prompt(f, cmp.Or(first(&prompt, "raw", "id"), &prompt)); err != nil {
			cfg.lose(f, &prompt, "a prompt: %v", err)
		}
	}
	for i, provider := range list(first(cfg.root, "providers")) {
		if model, ok := cfg.model(f, &provider); ok && i == 0 {
			cfg.set("target", object("model", model, "prompt", "{{input}}"))
		} else {
			cfg.lose(f, &provider, "the provider %s; a suite has one target, and assay compare sets two runs side by side", excerpt(&provider))
		}
	}
	if grader := first(first(cfg.defaults, "options"), "provider"); grader != nil {
		if model, ok := cfg.model(f, grader); ok {
			cfg.set("judge", model)
		} else {
			cfg.lose(f, grader, "the grader %s", excerpt(grader))
		}
	}
}

var (
	providerID = regexp.MustCompile(`^(openai|anthropic|google):(?:(?:chat|responses|messages):)?([^:]+)$`)
	divider    = regexp.MustCompile(`(?m)^---[ \t]*$`)
)

func (cfg *config) model(f file, provider *strict.Node) (strict.Node, bool) {
	m, settings := providerID.FindStringSubmatch(str(cmp.Or(first(provider, "id"), provider))), first(provider, "config")
	// With a custom address it may be a different model, so it is not converted.
	if m == nil || first(settings, "apiBaseUrl", "apiHost") != nil {
		return strict.Node{}, false
	}
	cfg.loseOthers(f, provider, "id", "label", "config")
	for _, setting := range others(settings, "temperature", "max_tokens", "reasoning_effort") {
		cfg.lose(f, &setting, "the provider's %s", setting.Key)
	}
	return object("model", strings.Replace(m[1], "google", "gemini", 1)+":"+m[2], "temperature", first(settings, "temperature"),
		"max_tokens", first(settings, "max_tokens"), "reasoning_effort", first(settings, "reasoning_effort")), true
}

func (cfg *config) prompt(f file, n *strict.Node) error {
	files, err := f.beside(n.Value)
	isPath := strings.HasPrefix(n.Value, "file://") || !strings.ContainsAny(n.Value, " \n{") && strings.Contains(strings.TrimRight(n.Value, "."), ".")
	switch {
	case !n.Scalar():
		return fmt.Errorf("it is not text: %s", excerpt(n))
	case !isPath:
		cfg.addPrompt(*n)
		return nil
	}
	for _, f := range files {
		content, err := cfg.read(f)
		if err != nil {
			return err
		}
		if !content.Scalar() || !strings.HasSuffix(string(f), ".txt") {
			cfg.addPrompt(content)
			continue
		}
		for _, part := range divider.Split(content.Value, -1) {
			cfg.addPrompt(node(strings.TrimSpace(part)))
		}
	}
	return err
}

func (cfg *config) addPrompt(n strict.Node) {
	if chat, err := new(strict.JSONParser).Parse(strict.Pos{}, []byte(n.Value)); err == nil && chat.Kind == strict.List {
		n = chat
	}
	if n.Kind != strict.Null {
		cfg.prompts = append(cfg.prompts, n)
	}
}

// tests converts a list of tests and of the files that hold more.
func (cfg *config) tests(f file, tests *strict.Node, depth int) {
	for _, test := range list(tests) {
		if test.Kind == strict.Map {
			cfg.test(f, &test)
			continue
		}
		files, err := f.beside(test.Value)
		if !test.Scalar() || depth > 2 {
			files, err = nil, errors.New("they are neither tests nor a file of them")
		}
		for _, f := range files {
			content, readErr := cfg.read(f)
			if err = errors.Join(err, readErr); readErr == nil {
				cfg.tests(f, &content, depth+1)
			}
		}
		if err != nil {
			cfg.lose(f, &test, "the tests in %s: %v", excerpt(&test), err)
		}
	}
}

// test adds a case for each prompt and each combination of the test's variables.
func (cfg *config) test(f file, test *strict.Node) {
	options := merge(merge(strict.Node{}, first(cfg.defaults, "options")), first(test, "options"))
	vars, varsErr := cfg.vars(f, test)
	prompts := cfg.prompts
	if prompts == nil {
		prompts = []strict.Node{{}}
	}
	for _, vars := range combinations(vars, str(first(&options, "disableVarExpansion")) != "true") {
		for _, prompt := range prompts {
			input, history, err := vars.input(prompt)
			c := promptfooCase{cfg.draft(f, test, cmp.Or(str(first(test, "description")), input)), cfg.root, vars}
			if err = errors.Join(varsErr, err); err != nil {
				c.block("%v", err)
			}
			for _, n := range []*strict.Node{test, cfg.defaults} {
				c.blockOthers(n, "description", "vars", "assert", "threshold", "metadata", "options", "providerOutput")
			}
			c.blockOthers(first(test, "options"), "prefix", "suffix", "disableVarExpansion")
			c.blockOthers(first(cfg.defaults, "options"), "prefix", "suffix", "disableVarExpansion", "provider")

			checks := c.assertions(slices.Concat(list(first(cfg.defaults, "assert")), list(first(test, "assert"))))
			if threshold := cmp.Or(first(test, "threshold"), first(cfg.defaults, "threshold")); threshold != nil && checks != nil {
				checks = []strict.Node{composite(checks, "type", "weighted_average", "threshold", threshold)}
			}
			metadata := merge(merge(strict.Node{}, first(cfg.defaults, "metadata")), first(test, "metadata"))
			c.add(checks, "description", first(test, "description"), "input", str(first(&options, "prefix"))+input+str(first(&options, "suffix")),
				"history", history, "tags", first(&metadata, "tags"), "metadata", merge(strict.Node{Items: others(&metadata, "tags")}, &vars.Node),
				"output", object("answer", first(test, "providerOutput")))
		}
	}
}
