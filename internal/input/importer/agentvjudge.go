package importer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// judge converts a check that a model grades.
func (c *agentvCase) judge(e *strict.Node) (strict.Node, error) {
	c.needsJudge = true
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
	return mean(each, nil), nil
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
