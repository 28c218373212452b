package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// verdict converts some checks. agentv takes the verdict from their weighted mean, and not from each.
func (c *agentvCase) verdict(theirs []strict.Node) []strict.Node {
	s := c.suite
	threshold := cmp.Or(first(c.test, "threshold"), first(first(c.test, "execution"), "threshold"),
		first(s.defaults, "threshold"), first(s.root, "threshold"), first(first(s.root, "execution"), "threshold"))
	checks := c.evaluators(theirs)
	if len(checks) > 1 || len(checks) == 1 && threshold != nil {
		return []strict.Node{composite(checks, "type", "weighted_average", "threshold", threshold)}
	}
	return checks
}

// evaluators converts a list of checks. Its bare texts are the criteria of one rubric, and each weighs 1.
func (c *agentvCase) evaluators(theirs []strict.Node) (ours []strict.Node) {
	if bare := slices.DeleteFunc(slices.Clone(theirs), func(n strict.Node) bool { return !n.Scalar() }); len(bare) > 0 {
		rubric := object("type", "rubric", "rubrics", bare)
		if theirs = slices.DeleteFunc(slices.Clone(theirs), func(n strict.Node) bool { return n.Scalar() }); len(theirs) > 0 && len(bare) > 1 {
			rubric = with(rubric, "weight", float64(len(bare)))
		}
		theirs = append(theirs, rubric)
	}
	for _, e := range theirs {
		name := first(&e, "name", "metric", "id")
		converted, err := c.evaluator(&e)
		bar, required := first(&e, "min_score"), first(&e, "required")
		if required != nil && required.Kind == strict.Number {
			bar = required
		}
		if err != nil {
			converted = c.placeholder("%s: %v", cmp.Or(str(name), str(first(&e, "type")), "an evaluator"), err)
		} else if bar != nil {
			converted = composite([]strict.Node{converted}, "type", "weighted_average", "threshold", bar)
		}
		ours = append(ours, with(merge(object("name", name), &converted), "weight", first(&e, "weight"), "required", len(theirs) > 1 && required != nil && truthy(*required)))
	}
	return ours
}

func (c *agentvCase) evaluator(e *strict.Node) (converted strict.Node, err error) {
	kind, not := strings.CutPrefix(strings.ReplaceAll(str(first(e, "type")), "_", "-"), "not-")
	not = not != isTrue(first(e, "negate"))
	value := node(first(e, "value"))
	if filled, err := c.vars.expandAll(value); err == nil {
		value = filled
	} else if c.suite.prompts[0].Kind != strict.Null && !strings.Contains(kind, "rubric") { // the earlier form has no templates
		return converted, err
	}
	keys := []string{"value"}
	switch step, isTrajectory := strings.CutPrefix(kind, "trajectory:"); {
	case isTrajectory:
		converted, err = trajectoryCheck(step, value, not)
		not = false
	case slices.Contains([]string{"llmjudge", "llmgrader", "llmrubric", "rubric", "rubrics"}, naming.Key(kind)):
		converted, err = c.judge(e)
		keys = []string{"prompt", "rubrics", "criteria", "value"}
	case kind == "script" || kind == "code-grader":
		converted, err = c.script(e)
		return with(converted, "not", not), err
	case kind == "latency":
		converted, keys = object("type", "latency", "max_ms", first(e, "threshold")), []string{"threshold"}
	case kind == "cost":
		converted, keys = object("type", "cost", "max_usd", first(e, "budget", "threshold")), []string{"budget", "threshold"}
	case kind == "execution-metrics":
		keys = strings.Fields("max_tool_calls max_llm_calls max_tokens max_cost_usd max_duration_ms target_exploration_ratio exploration_tolerance")
		converted, err = c.builtIn("metrics", e)
	case kind == "field-accuracy":
		converted, err = c.builtIn("fields", e)
		keys = []string{"fields", "aggregation"}
	case naming.Key(kind) == "isjson":
		converted = object("type", "is_json")
	case kind == "regex" || kind == "ends-with":
		converted, err = pattern(kind, str(&value), str(first(e, "flags")))
		keys = []string{"value", "flags"}
	case kind == "tool-trajectory":
		converted, err = trajectory(e)
		keys = []string{"mode", "minimums", "expected"}
	case kind == "assert-set":
		children := c.evaluators(list(first(e, "assert")))
		if converted, keys = allOf(children...), []string{"assert", "threshold"}; first(e, "threshold") != nil {
			converted = composite(children, "type", "weighted_average", "threshold", first(e, "threshold"))
		}
	case kind == "composite":
		converted, keys = c.composite(e), []string{"aggregator", "evaluators"}
	default:
		if custom := c.customScript(kind); custom != nil {
			converted, err = c.script(new(with(*e, "command", custom)))
			return with(converted, "not", not), err
		}
		if converted, err = textCheck(kind, value); strings.HasSuffix(kind, "-all") { // alone, it would give part of the score
			converted, not = allOf(with(converted, "not", not)), false
		}
	}
	if rest := others(e, slices.Concat(keys, commonKeys)...); len(rest) > 0 && err == nil {
		err = fmt.Errorf("its option %s", describe(&rest[0]))
	}
	return with(converted, "not", not), err
}

// commonKeys are those that a check of any type can have.
var commonKeys = strings.Fields("name metric id description type weight negate required min_score")

func pattern(kind, value, flags string) (strict.Node, error) {
	if kind == "ends-with" {
		value = regexp.QuoteMeta(strings.TrimSpace(value)) + `\s*$`
	}
	if flags = strings.NewReplacer("g", "", "u", "").Replace(flags); flags != "" {
		value = "(?" + flags + ")" + value
	}
	_, err := regexp.Compile(value)
	return object("type", "regex", "pattern", value), err
}

func (c *agentvCase) judge(e *strict.Node) (strict.Node, error) {
	c.judged = true
	items := list(first(e, "rubrics", "criteria", "value"))
	if first(e, "prompt") == nil && items != nil {
		return c.rubric(items)
	}
	var outcomes []string
	for _, item := range items {
		outcomes = append(outcomes, outcomeOf(&item))
	}
	prompt, err := c.prompt(first(e, "prompt"), strings.Join(outcomes, "\n"))
	prompt = cmp.Or(prompt, c.criteria, "The answer agrees with {{expected}}.")
	return object("type", "llm_judge", "prompt", prompt), cmp.Or(err, usableCriterion(prompt))
}

func outcomeOf(item *strict.Node) string {
	if item.Scalar() {
		return strings.TrimSpace(item.Value)
	}
	return strings.TrimSpace(str(first(item, "outcome", "expected_outcome", "description", "criteria", "id")))
}

// rubric converts a list of criteria. Those with weights or levels are each judged on their own.
func (c *agentvCase) rubric(items []strict.Node) (strict.Node, error) {
	var criteria, each []strict.Node
	plain := true
	for _, item := range items {
		if rest := others(&item, "id", "outcome", "expected_outcome", "description", "criteria", "weight", "required", "min_score", "score_ranges", "operator"); len(rest) > 0 {
			return strict.Node{}, fmt.Errorf("a criterion's %s", describe(&rest[0]))
		}
		criterion, err := c.vars.criterion(outcomeOf(&item), c.refer)
		if err != nil {
			criterion = strings.ReplaceAll(outcomeOf(&item), "{{", "{ {") // it speaks of a template, and is none
		}
		if str(first(&item, "operator")) == "contradiction" {
			criterion = "The answer does not contradict this: " + criterion
		}
		one := object("type", "rubric", "criteria", texts([]string{criterion}))
		if ranges := first(&item, "score_ranges"); ranges != nil {
			one = object("type", "llm_judge", "prompt", criterion, "guidance", levels(ranges), "threshold", first(&item, "min_score"))
		}
		required := isTrue(first(&item, "required")) || first(&item, "min_score") != nil
		criteria, each = append(criteria, node(criterion)), append(each, with(merge(object("name", first(&item, "id")), &one), "weight", first(&item, "weight"), "required", required))
		plain = plain && !required && first(&item, "weight", "score_ranges") == nil
	}
	if plain {
		return object("type", "rubric", "criteria", criteria), nil
	}
	return composite(each, "type", "weighted_average"), nil
}

// refer returns how a criterion names a variable: as a part of the case, or else by its text.
func (c *agentvCase) refer(name string) string {
	if name == "expected_output" && c.expected != "" {
		return "{{expected}}"
	} else if name == "input" {
		return "{{input}}"
	}
	return strings.ReplaceAll(str(c.vars.get(name)), "{{", "{ {")
}

// levels describes score ranges, which are out of 10, on the judge's scale.
func levels(ranges *strict.Node) string {
	var lines []string
	for _, r := range ranges.Items {
		from := cmp.Or(r.Key, str(&append(list(first(&r, "score_range")), strict.Node{})[0]))
		score, _ := strconv.ParseFloat(from, 64)
		lines = append(lines, fmt.Sprintf("Give at least %v for: %s", score/10, outcomeOf(&r)))
	}
	return strings.Join(lines, "\n")
}

// prompt returns a prompt, read from a file if n names one, with its variables renamed to Assay's.
func (c *agentvCase) prompt(n *strict.Node, rubric string) (_ string, err error) {
	prompt := str(n)
	if n != nil && (!n.Scalar() || isCode(prompt)) {
		return "", fmt.Errorf("its prompt is a program: %s", excerpt(n))
	} else if !strings.ContainsAny(prompt, " \n") && strings.ContainsAny(prompt, "./") {
		f, err := c.locate(prompt)
		if err == nil {
			prompt, err = f.text()
		}
		if err != nil {
			return "", err
		}
	}
	usesRubric := rubric == ""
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
		case "rubric", "rubrics", "rubricsjson":
			usesRubric = true
			return cmp.Or(rubric, c.criteria)
		case "criteria", "expectedoutcome":
			return cmp.Or(c.criteria, c.bareCriteria())
		case "evaluatorresultsjson":
			return `[the "result" blocks]`
		}
		err = fmt.Errorf("its prompt uses {{%s}}", name)
		return ""
	})
	if !usesRubric {
		prompt += "\n\n" + rubric
	}
	return prompt, err
}

// bareCriteria returns the test's checks that are bare texts.
func (c *agentvCase) bareCriteria() string {
	var lines []string
	for _, n := range list(first(c.test, "assert", "assertions")) {
		if n.Scalar() {
			lines = append(lines, strings.TrimSpace(n.Value))
		}
	}
	return strings.Join(lines, "\n")
}

func (c *agentvCase) composite(e *strict.Node) strict.Node {
	children, aggregator := c.evaluators(list(first(e, "evaluators"))), first(e, "aggregator")
	switch kind := cmp.Or(str(first(aggregator, "type")), "weighted_average"); kind {
	case "weighted_average", "threshold":
		return composite(children, "type", kind, "weights", first(aggregator, "weights"), "threshold", first(aggregator, "threshold"))
	case "llm_judge":
		if prompt, err := c.prompt(first(aggregator, "prompt"), ""); err == nil {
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
