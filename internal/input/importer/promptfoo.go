package importer

import (
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/importer/nunjucks"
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

	timeout string // of each call of a provider, if there is one

	runsCode      bool            // whether anything uses the runner, which needs the variables with their types
	checksRunCode bool            // whether an assertion or a transform does, which needs replies in promptfoo's shape
	readsPrompt   bool            // whether any of that code reads context.prompt
	kept          map[string]bool // the code that stays in the user's files

	graders  map[string]error              // how each grader's conversion ended
	compiled map[string]*nunjucks.Template // by source
}

// promptfoo converts a configuration, or a file of tests alone.
func (d *Dataset) promptfoo(f file, root strict.Node) {
	root = d.dereference(f, &root, root, 0)
	cfg := &config{Dataset: d, file: f, root: &root,
		required: map[string]bool{}, kept: map[string]bool{}, graders: map[string]error{}, compiled: map[string]*nunjucks.Template{}}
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
	if d.tooLarge {
		return
	}
	cfg.markGenerators()
	cfg.chooseQuestion()

	ready := !slices.ContainsFunc(cfg.tests, func(t test) bool { return first(t.node, "providerOutput") == nil })
	if ready || cfg.echoes() {
		cfg.inlined = true
		d.set("target", "none")
		for _, p := range cfg.providers {
			if p.transform != nil {
				d.lose(f, p.at, "the transform of %s, which promptfoo applies to a providerOutput too; move it to defaultTest.options", p.name())
			}
		}
		cfg.addCases(false)
		return
	}
	cfg.inlined = cfg.needsInlining()
	cfg.checksRunCode = slices.ContainsFunc(cfg.tests, func(t test) bool { return hasCode(t.node) })
	pairings := cfg.pairings()
	if pairings == nil {
		cfg.inlined = true
	} else {
		cfg.setTargets(pairings)
	}
	cfg.addCases(pairings != nil)
}

// echoes reports whether each answer is just its prompt, and so is known now.
func (cfg *config) echoes() bool {
	return len(cfg.providers) == 1 && cfg.providers[0].id == "echo" && cfg.providers[0].transform == nil &&
		!slices.ContainsFunc(cfg.prompts, func(p prompt) bool { return p.code != "" })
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
	cfg.defaults = without(cfg.defaults, "providerOutput", "description") // which no test inherits
	cfg.readOptions()
	cfg.readPrompts(first(cfg.root, "prompts"))
	cfg.providers = cfg.providersIn(first(cfg.root, "providers", "targets"), 0)
}

// readOptions reads the settings of a run.
func (cfg *config) readOptions() {
	options := union(first(cfg.root, "evaluateOptions"), first(cfg.root, "commandLineOptions"))
	if repeat := first(&options, "repeat"); repeat != nil && repeat.Value != "1" {
		cfg.set("trials", object("count", repeat, "pass", "all"))
	}
	if grader := first(&options, "grader"); grader != nil {
		cfg.defaults = new(inherit(cfg.defaults, new(object("options", object("provider", grader)))))
	}
	cfg.policy = object("concurrency", first(&options, "maxConcurrency"))
	if limit := first(&options, "timeoutMs"); limit != nil && limit.Value != "0" {
		cfg.timeout = limit.Value + "ms"
	}
	cfg.loseOthers(cfg.file, &options, "repeat", "grader", "maxConcurrency", "timeoutMs",
		"delay", "cache", "showProgressBar", "progressBar", "table", "verbose", "share", "write", "output", "maxEvalTimeMs", "envPath") // these change no verdict
}
