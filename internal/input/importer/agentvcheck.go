package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/importer/nunjucks"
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
		ours = append(ours, with(merge(object("name", name), &converted), "weight", first(&e, "weight"), "required", len(theirs) > 1 && required != nil && nunjucks.Truthy(*required)))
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
