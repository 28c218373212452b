package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// testKeys are the keys that agentv files use for their list of cases.
var testKeys = []string{"tests", "evalcases"}

// agentv converts an agentv dataset.
func (d *Dataset) agentv(f file, root strict.Node) {
	tests, execution := root.AsList(), first(&root, "execution")
	if own := first(&root, testKeys...); own != nil {
		tests = own.AsList()
		d.set("name", first(&root, "dataset", "name"))
		d.set("description", first(&root, "description"))
		d.loseOthers(f, &root, append(testKeys, "dataset", "name", "description", "execution", "$schema")...)
		d.loseOthers(f, execution, "target", "evaluators", "trials")
		d.agentvTrials(f, first(execution, "trials"))
	} else {
		execution = nil
	}
	for _, test := range tests {
		if test.Kind != strict.Map {
			d.lose(f, &test, "the cases in %s; import that file too", str(&test))
			continue
		}
		d.draft(f, &test, str(first(&test, "id"))).agentvCase(&test, list(first(execution, "evaluators")))
	}
}

// agentvTrials converts trials with the default strategy, pass_at_k. The other
// strategies average scores, and are reported as lost.
func (d *Dataset) agentvTrials(f file, trials *strict.Node) {
	if strategy := first(trials, "strategy"); strategy != nil && naming.Key(str(strategy)) != "passatk" {
		d.lose(f, trials, "%s", describe(trials))
	} else if trials != nil {
		d.set("trials", new(object("count", first(trials, "count"), "pass", "any")))
		d.loseOthers(f, trials, "count", "strategy")
	}
}

func (c *draft) agentvCase(test *strict.Node, shared []strict.Node) {
	execution := first(test, "execution")
	c.blockOthers(test, "id", "criteria", "expected_outcome", "input", "input_messages", "expected_output", "expected_messages",
		"execution", "evaluators", "rubrics", "metadata", "description", "conversation_id")
	c.blockOthers(execution, "target", "evaluators", "skip_defaults")
	input, history, ok := conversation(first(test, "input", "input_messages"))
	if !ok {
		c.block("its input has files, or does not end with a question: %s", describe(first(test, "input", "input_messages")))
	}
	a := agentvCase{c, strings.TrimSpace(str(first(test, "criteria", "expected_outcome"))), c.reference(first(test, "expected_output", "expected_messages"))}

	theirs := slices.Concat(list(first(execution, "evaluators")), list(first(test, "evaluators")))
	if str(first(execution, "skip_defaults")) != "true" {
		theirs = append(theirs, shared...)
	}
	if rubrics := first(test, "rubrics"); rubrics != nil {
		theirs = append(theirs, object("type", "rubric", "rubrics", rubrics))
	}
	if theirs == nil {
		theirs = []strict.Node{object("type", "llm_judge")}
	}
	checks := a.evaluators(theirs)
	if len(checks) > 1 { // agentv takes the verdict from the weighted mean, not from each evaluator
		checks = []strict.Node{composite(checks, "type", "weighted_average")}
	}
	c.add(checks, "id", first(test, "id"), "description", cmp.Or(str(first(test, "description")), a.criteria), "input", input,
		"history", history, "expected", a.expected, "metadata", first(test, "metadata"))
}

// reference returns the expected answer, which can be the last of some messages.
func (c *draft) reference(n *strict.Node) string {
	if messages := list(n); len(messages) > 0 && first(&messages[0], "role") != nil {
		if len(messages) > 1 || len(others(&messages[0], "role", "content")) > 0 {
			c.block("it expects more than one answer: %s", describe(n))
		}
		n = first(&messages[len(messages)-1], "content")
	}
	return strings.TrimSpace(str(n))
}

type agentvCase struct {
	*draft
	criteria, expected string
}

func (c agentvCase) evaluators(theirs []strict.Node) (ours []strict.Node) {
	for _, e := range theirs {
		converted, err := c.evaluator(&e)
		if err != nil {
			converted = c.placeholder("%s: %v", cmp.Or(str(first(&e, "name")), "an evaluator"), err)
		}
		ours = append(ours, with(merge(object("name", first(&e, "name")), &converted), "weight", first(&e, "weight"), "not", first(&e, "negate")))
	}
	return ours
}

func (c agentvCase) evaluator(e *strict.Node) (converted strict.Node, err error) {
	var keys []string
	switch kind := str(first(e, "type")); naming.Key(kind) {
	case "llmjudge", "rubric":
		converted, err = c.judge(e)
		keys = []string{"prompt", "rubrics"}
	case "latency":
		converted, keys = object("type", "latency", "max_ms", first(e, "threshold")), []string{"threshold"}
	case "cost":
		converted, keys = object("type", "cost", "max_usd", first(e, "budget")), []string{"budget"}
	case "contains", "equals", "regex", "isjson":
		converted, keys = object("type", kind, "value", first(e, "value")), []string{"value"}
	case "tooltrajectory":
		converted, err = trajectory(e)
		keys = []string{"mode", "minimums", "expected"}
	case "composite":
		converted, keys = c.composite(e), []string{"aggregator", "evaluators"}
	default:
		return converted, fmt.Errorf("there is nothing like %s: %s", kind, excerpt(e))
	}
	if rest := others(e, append(keys, "name", "type", "weight", "negate")...); len(rest) > 0 && err == nil {
		err = fmt.Errorf("its option %s", describe(&rest[0]))
	}
	return converted, err
}

func (c agentvCase) judge(e *strict.Node) (strict.Node, error) {
	c.judged = true
	var criteria []strict.Node
	for _, r := range list(first(e, "rubrics")) {
		if len(others(&r, "id", "outcome", "expected_outcome", "description")) > 0 {
			return strict.Node{}, fmt.Errorf("a rubric has weights or score ranges: %s", excerpt(&r))
		}
		criteria = append(criteria, *cmp.Or(first(&r, "outcome", "expected_outcome", "description"), &r))
	}
	if criteria != nil {
		return object("type", "rubric", "criteria", criteria), nil
	}
	prompt, err := c.prompt(first(e, "prompt"))
	return object("type", "llm_judge", "prompt", cmp.Or(prompt, c.criteria, "The answer agrees with the expected one.")), err
}

// prompt returns a prompt, read from a file if n names one, with its variables
// renamed to Assay's.
func (c agentvCase) prompt(n *strict.Node) (_ string, err error) {
	prompt := str(n)
	if n != nil && (!n.Scalar() || !strings.ContainsAny(prompt, " \n") && strings.ContainsAny(prompt, "./")) {
		content, err := c.follow(c.file, prompt)
		if err != nil {
			return "", err
		}
		prompt = str(&content)
	}
	prompt = text.Expand(prompt, func(name string) string {
		switch naming.Key(name) {
		case "question", "input", "inputmessages":
			return "{{input}}"
		case "candidateanswer", "answer", "output", "outputmessages":
			return "{{answer}}"
		case "referenceanswer", "expectedoutput", "expectedmessages":
			if c.expected == "" {
				return "(none)"
			}
			return "{{expected}}"
		case "criteria", "expectedoutcome":
			return c.criteria
		case "evaluatorresultsjson":
			return `[the "result" blocks]`
		}
		err = fmt.Errorf("its prompt uses {{%s}}", name)
		return ""
	})
	return prompt, err
}

func (c agentvCase) composite(e *strict.Node) strict.Node {
	children, aggregator := c.evaluators(list(first(e, "evaluators"))), first(e, "aggregator")
	switch kind := cmp.Or(str(first(aggregator, "type")), "weighted_average"); kind {
	case "weighted_average", "threshold":
		return composite(children, "type", kind, "weights", first(aggregator, "weights"), "threshold", first(aggregator, "threshold"))
	case "llm_judge":
		if prompt, err := c.prompt(first(aggregator, "prompt")); err == nil {
			c.judged = true
			return composite(children, "type", kind, "prompt", prompt)
		}
	}
	// A script aggregator cannot be kept, as it reads and prints agentv's own fields.
	return composite(append(children, c.placeholder("%s", describe(aggregator))), "type", "weighted_average")
}

func trajectory(e *strict.Node) (strict.Node, error) {
	mode := str(first(e, "mode"))
	if mode == "any_order" {
		var tools []strict.Node // agentv scores the fraction of tools that are called often enough
		for _, minimum := range members(first(e, "minimums")) {
			n, err := strconv.Atoi(minimum.Value)
			if err != nil || n < 1 || n > 1000 {
				return strict.Node{}, fmt.Errorf("its minimum %s", describe(&minimum))
			}
			tools = append(tools, object("name", minimum.Key, "type", "tool_calls", "expected", slices.Repeat([]strict.Node{node(minimum.Key)}, n)))
		}
		if tools == nil || first(e, "expected") != nil {
			return strict.Node{}, errors.New("agentv reads only the minimums in any_order, so it did not check what it seems to")
		}
		return composite(tools, "type", "weighted_average"), nil
	}
	var calls []strict.Node
	for _, call := range list(first(e, "expected")) {
		if rest := others(&call, "tool", "args"); len(rest) > 0 {
			return strict.Node{}, fmt.Errorf("a call's %s", describe(&rest[0]))
		}
		args := first(&call, "args")
		if str(args) == "any" {
			args = nil
		}
		calls = append(calls, object("name", first(&call, "tool"), "args", args))
	}
	extra, known := map[string]string{"in_order": "", "exact": "forbid"}[mode]
	if !known {
		return strict.Node{}, fmt.Errorf("its mode %q", mode)
	}
	return object("type", "tool_calls", "order", "in_order", "extra", extra, "args", "subset", "expected", calls), nil
}
