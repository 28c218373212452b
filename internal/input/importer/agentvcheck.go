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
	checks := c.evaluators(theirs)
	switch {
	case len(checks) == 0:
		return nil
	case len(checks) == 1 && c.threshold() == nil && !lenient(&checks[0]):
		return []strict.Node{alone(checks[0])}
	}
	return []strict.Node{mean(checks, c.threshold())}
}

// alone returns a check without the mark that only a composite's child can have.
func alone(check strict.Node) strict.Node {
	check.Items = slices.DeleteFunc(check.Items, func(n strict.Node) bool { return n.Key == "required" })
	return check
}

// partial reports whether a check can score between 0 and 1.
func partial(check *strict.Node) bool {
	return slices.Contains([]string{"command", "composite", "llm_judge", "rubric", "tool_calls"}, str(check.Get("type")))
}

// lenient reports whether a check can pass with a score that agentv would fail. Negated,
// one that scores 0.5 passes here.
func lenient(check *strict.Node) bool {
	bar := str(first(check.Get("aggregator"), "threshold"))
	return partial(check) && check.Has("not") || bar != "" && bar != "1"
}

// threshold returns the score that the case must reach, or nil for the usual one.
func (c *agentvCase) threshold() *strict.Node {
	s := c.suite
	return cmp.Or(first(c.test, "threshold"), first(first(c.test, "execution"), "threshold"),
		first(s.defaults, "threshold"), first(s.root, "threshold"), first(first(s.root, "execution"), "threshold"))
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
		isRequired := required != nil && nunjucks.Truthy(*required)
		switch {
		case required != nil && required.Kind == strict.Number: // the earlier form of min_score
			bar = required
		case isRequired:
			bar = cmp.Or(bar, c.threshold())
		}
		if err != nil {
			converted = c.placeholder("%s: %v", cmp.Or(str(name), str(first(&e, "type")), "an evaluator"), err)
		} else if bar != nil && partial(&converted) || isRequired && lenient(&converted) {
			converted = mean([]strict.Node{converted}, bar)
		}
		ours = append(ours, with(merge(object("name", name), &converted), "weight", first(&e, "weight"), "required", isRequired))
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
	case kind == "ends-with":
		converted = object("type", "regex", "pattern", regexp.QuoteMeta(strings.TrimSpace(str(&value)))+`\s*$`)
	case kind == "regex":
		converted, err = regexCheck(str(&value), str(first(e, "flags")))
		keys = []string{"value", "flags"}
	case kind == "tool-trajectory":
		converted, err = trajectory(e)
		keys = []string{"mode", "minimums", "expected"}
	case kind == "assert-set":
		children := c.evaluators(list(first(e, "assert")))
		if converted, keys = allOf(children...), []string{"assert", "threshold"}; first(e, "threshold") != nil {
			converted = mean(children, first(e, "threshold"))
		}
	case kind == "composite":
		converted, keys = c.composite(e), []string{"aggregator", "evaluators"}
	default:
		if custom := c.customScript(kind); custom != nil {
			converted, err = c.script(new(with(*e, "command", custom)))
			return with(converted, "not", not), err
		}
		converted, err = textCheck(kind, value)
		converted = with(converted, "exact", !not && strings.HasPrefix(kind, "icontains")) // or it would overlook typography
		if strings.HasSuffix(kind, "-all") {                                               // alone, it would give part of the score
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

func (c *agentvCase) composite(e *strict.Node) strict.Node {
	children, aggregator := c.evaluators(list(first(e, "evaluators"))), first(e, "aggregator")
	switch kind := cmp.Or(str(first(aggregator, "type")), "weighted_average"); kind {
	case "weighted_average", "threshold":
		return composite(children, "type", kind, "weights", first(aggregator, "weights"), "threshold", first(aggregator, "threshold"))
	case "llm_judge":
		if prompt, err := c.prompt(first(aggregator, "prompt"), ""); err == nil {
			c.needsJudge = true
			return composite(children, "type", kind, "prompt", prompt)
		}
	}
	// A script aggregator cannot be kept, as it reads and prints agentv's own fields.
	return mean(append(children, c.placeholder("%s", describe(aggregator))), nil)
}
