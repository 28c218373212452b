package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/importer/nunjucks"
)

// An assertion is one of a test's assertions, on its way to being an evaluator.
type assertion struct {
	promptfooCase
	*strict.Node
	kind string // without "not-"
	// not is cleared by a conversion that takes care of it.
	not bool
	// summed reports that its score counts toward a mean, and its verdict does not count.
	summed bool
	// flags tell the runner how to transform the output. They are cleared like not.
	flags []string
	depth int // how deep in sets it is, from 1
}

func (c promptfooCase) convertChecks() []strict.Node {
	threshold := first(c.node, "threshold")
	checks := c.assertions(list(first(c.node, "assert")), threshold != nil, assertion{})
	switch {
	case threshold == nil || checks == nil:
		return checks
	case !gates(checks):
		return append(checks, c.placeholder("it has a threshold, and no assertion that counts toward it"))
	}
	return []strict.Node{mean(checks, threshold)}
}

// assertions converts a list of assertions, and of files that hold more. within is their set, if they are in one.
func (c promptfooCase) assertions(theirs []strict.Node, summed bool, within assertion) (ours []strict.Node) {
	for _, entry := range theirs {
		if isReference(entry.Value) {
			if content, err := c.content(entry.Value); err == nil {
				entry = content
			}
		}
		for _, n := range entry.AsList() {
			if !c.afford(n.Size()) {
				return nil
			} else if shared := first(within.Node, "config"); shared != nil {
				n = with(n, "config", union(shared, first(&n, "config")))
			}
			kind, not := strings.CutPrefix(str(first(&n, "type")), "not-")
			ours = append(ours, (&assertion{promptfooCase: c, Node: &n, kind: kind, not: not, summed: summed, depth: within.depth + 1}).evaluator())
		}
	}
	return ours
}

func (a *assertion) option(keys ...string) *strict.Node { return first(a.Node, keys...) }

func (a *assertion) evaluator() strict.Node {
	converted, err := a.transformed()
	if rest := others(a.Node, "type", "value", "threshold", "weight", "metric", "assert", "transform", "contextTransform", "config", "provider", "rubricPrompt",
		"description", "name", "label", "id", "message", "reason"); len(rest) > 0 && err == nil { // these last are for people
		err = fmt.Errorf("its option %s", rest[0].Key)
	}
	if err != nil {
		converted = a.placeholder("%s %s: %v", cmp.Or(str(a.option("type")), excerpt(a.Node)), wording.Quote(str(a.option("value"))), err)
	}
	name := str(a.option("metric", "name", "label", "description"))
	if filled, err := a.vars.expand(name); err == nil {
		name = filled
	}
	converted = with(merge(object("name", wording.Line(strings.TrimSpace(name))), &converted), "weight", a.option("weight"))
	// promptfoo passes whatever weighs nothing, except for a set.
	if weight, err := text.ParseNumber(str(a.option("weight"))); err == nil && weight == 0 && (a.kind != "assert-set" || a.summed) {
		converted = with(converted, "severity", "report")
	}
	return converted
}

// transformed converts the assertion, with its negation and its transforms.
func (a *assertion) transformed() (converted strict.Node, err error) {
	if a.kind != "assert-set" && a.kind != "latency" && a.kind != "cost" {
		if a.flags, err = a.cfg.transformFlags(a.test.file, a.transform(), a.option("transform")); err != nil {
			return converted, err
		}
	}
	if converted, err = a.convert(); err != nil {
		return converted, err
	}
	if converted = with(converted, "not", a.not); a.summed && str(converted.Get("type")) == "contains_all" {
		converted = allOf(converted) // alone, it would give part of the score
	}
	return a.cfg.withTransform(converted, "transform", a.flags)
}

func (a *assertion) convert() (strict.Node, error) {
	threshold := a.option("threshold")
	switch a.kind {
	case "assert-set":
		return a.set()
	case "latency", "cost":
		if threshold == nil {
			return strict.Node{}, errors.New("it has no threshold")
		}
		return object("type", a.kind, map[string]string{"latency": "max_ms", "cost": "max_usd"}[a.kind], threshold), nil
	case "javascript", "python":
		code := str(a.option("value"))
		if !isReference(code) {
			var err error
			if code, err = a.vars.expand(code); err != nil {
				return strict.Node{}, err
			}
		}
		return a.code(code)
	case "llm-rubric", "model-graded-closedqa", "g-eval", "factuality", "model-graded-factuality", "is-refusal",
		"answer-relevance", "context-faithfulness", "context-recall", "context-relevance":
		return a.judge()
	case "is-valid-openai-tools-call", "is-valid-openai-function-call", "is-valid-function-call":
		return a.validCalls()
	}
	value, err := a.value(a.option("value"))
	if err != nil {
		return value, err
	}
	switch a.kind {
	case "regex":
		return a.regex(str(&value))
	case "is-json", "contains-json":
		return a.json(value)
	case "levenshtein":
		most, err := text.ParseNumber(cmp.Or(str(threshold), "5"))
		if str(&value) == "" {
			err = errNoValue
		}
		return object("type", "edit_distance", "value", value, "max", math.Floor(most), "exact", true), err
	case "word-count":
		return a.wordCount(value)
	case "similar", "similar:cosine":
		var each []strict.Node
		for _, v := range value.AsList() {
			each, a.needsEmbeddings = append(each, object("type", "similar", "value", v, "threshold", cmp.Or(threshold, new(node(0.75))))), true
		}
		if each == nil {
			return value, errNoValue
		}
		return anyOf(each), a.cfg.useGrader("embeddings", cmp.Or(a.option("provider"), first(&a.options, "provider")))
	}
	if step, ok := strings.CutPrefix(a.kind, "trajectory:"); ok {
		not := a.not
		a.not = false
		return trajectoryCheck(step, value, not)
	}
	converted, err := textCheck(a.kind, value)
	// Assay would otherwise overlook white space and typography. What is forbidden is still sought through them.
	lenient := a.kind == "equals" && value.Scalar() || !a.not && (a.kind == "starts-with" || strings.HasPrefix(a.kind, "icontains"))
	return with(converted, "exact", lenient), err
}

func (a *assertion) set() (strict.Node, error) {
	if a.depth > maxNesting {
		return strict.Node{}, errors.New("it is nested too deeply, or includes itself")
	}
	threshold := a.option("threshold")
	children := a.assertions(list(a.option("assert")), a.summed || threshold != nil, *a)
	switch {
	case !gates(children):
		return strict.Node{}, errors.New("it has no assertion that counts")
	case threshold == nil && !a.summed:
		return allOf(children...), nil
	}
	return mean(children, threshold), nil
}

// code returns an evaluator that runs some code, or the file that it refers to.
func (a *assertion) code(code string) (_ strict.Node, err error) {
	var name string
	if a.kind == "python" {
		name, err = a.cfg.python(a.test.file, a.Node, code)
	} else {
		name, err = a.cfg.program(a.test.file, a.Node, code, assertionCode)
	}
	if err != nil {
		return strict.Node{}, err
	}
	args := slices.Concat([]string{"check", name}, a.flags, a.configFlag(a.option("config")))
	if threshold := a.option("threshold"); threshold != nil {
		args = append(args, "--threshold="+nunjucks.Print(*threshold))
	}
	if a.not {
		args = append(args, "--not")
	}
	if a.summed {
		args = append(args, "--summed")
	}
	a.not, a.flags = false, nil
	command, err := a.cfg.command(args...)
	return object("name", a.kind, "type", "command", "command", command), err
}

// regex converts a pattern. One that Go cannot match as JavaScript does becomes a program.
func (a *assertion) regex(pattern string) (strict.Node, error) {
	if pattern == "" {
		return strict.Node{}, errors.New("it has no pattern")
	} else if converted, err := regexCheck(pattern, ""); err == nil {
		return converted, nil
	}
	return a.code(fmt.Sprintf("new RegExp(%s).test(%s)", new(textNode(pattern)).JSON(), outputText))
}

// outputText is JavaScript for the output as text.
const outputText = `typeof output === "string" ? output : JSON.stringify(output)`

// wordCount becomes a program, as Assay's words are Unicode's, and promptfoo's are what white space separates.
func (a *assertion) wordCount(value strict.Node) (strict.Node, error) {
	least, most := first(&value, "min"), first(&value, "max")
	if value.Scalar() {
		least, most = &value, &value
	}
	var tests []string
	for i, limit := range []*strict.Node{least, most} {
		if n, err := text.ParseNumber(str(limit)); err == nil {
			tests = append(tests, fmt.Sprintf("words %s %v", []string{">=", "<="}[i], n))
		} else if limit != nil {
			return value, err
		}
	}
	if tests == nil {
		return value, errors.New("it has no count")
	}
	return a.code(fmt.Sprintf("const words = (%s).split(/\\s+/).filter(Boolean).length;\nreturn %s;", outputText, strings.Join(tests, " && ")))
}

func (a *assertion) json(schema strict.Node) (_ strict.Node, err error) {
	if schema.Kind == strict.Text {
		if schema, err = strict.Parse("schema.yaml", []byte(schema.Value)); err != nil {
			return schema, err
		}
	}
	hasSchema := schema.Kind == strict.Map
	switch {
	case a.kind == "is-json" && hasSchema:
		return schemaCheck(schema)
	case a.kind == "is-json":
		return object("type", "is_json"), nil
	case a.not && !hasSchema:
		return object("type", "regex", "pattern", `\{`), nil // promptfoo mends nearly anything in braces into an object
	}
	if a.flags = append(a.flags, "--list", "objects"); a.not {
		a.flags = append(a.flags, "--not")
	}
	if !hasSchema {
		return schemaCheck(object("type", "array", "minItems", 1.0))
	}
	// References within a schema start from its root.
	shared := []string{"$schema", "$defs", "definitions"}
	list := object("type", "array", "contains", without(&schema, shared...))
	for _, key := range shared {
		list = with(list, key, schema.Get(key))
	}
	return schemaCheck(list)
}

// content reads the file that an assertion refers to.
func (c promptfooCase) content(ref string) (strict.Node, error) {
	found, err := c.cfg.find(c.test.file, ref, file.beside)
	if err != nil {
		return strict.Node{}, err
	} else if found[0].is(structured) {
		return c.read(found[0])
	}
	content, err := found[0].text()
	return node(strings.TrimSpace(content)), err
}

// value returns an assertion's value with its file read and its variables filled in.
func (c promptfooCase) value(n *strict.Node) (value strict.Node, err error) {
	switch value = node(n); {
	case value.Kind == strict.List:
		value.Items = slices.Clone(value.Items)
		for i := 0; i < len(value.Items) && err == nil; i++ {
			value.Items[i], err = c.value(&value.Items[i])
		}
	case isReference(value.Value):
		value, err = c.content(value.Value)
	case strings.HasPrefix(value.Value, "package:"):
		err = errors.New("its value comes from a package")
	case value.Kind == strict.Text:
		value.Value, err = c.vars.expand(value.Value)
	}
	return value, err
}
