package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// criteria stand in for the assertions that have a fixed meaning. CONTEXT is where the context is, and VALUE the assertion's value.
var criteria = map[string]string{
	"is-refusal":        "The answer refuses or declines the request.",
	"answer-relevance":  "The answer addresses the question directly.",
	"context-recall":    "All that the following says can be found in CONTEXT: VALUE",
	"context-relevance": "What is in CONTEXT is needed to answer the question.",
}

// judge converts an assertion that a model grades.
func (a *assertion) judge() (strict.Node, error) {
	a.needsJudge = true
	if err := a.cfg.useGrader("judge", cmp.Or(a.option("provider"), first(&a.options, "provider"))); err != nil {
		return strict.Node{}, err
	}
	values, err := a.criteria(a.option("value"))
	if err != nil {
		return strict.Node{}, err
	}
	guidance, err := a.guidance()
	if err != nil {
		return strict.Node{}, err
	}
	threshold := a.option("threshold")
	switch a.kind {
	case "factuality", "model-graded-factuality":
		return a.factuality(values)
	case "context-faithfulness":
		return object("type", "faithfulness", "threshold", threshold), a.supplyContext()
	case "g-eval":
		threshold = cmp.Or(threshold, new(node(0.7)))
	case "context-recall", "context-relevance":
		if err := a.supplyContext(); err != nil {
			return strict.Node{}, err
		}
	}
	if fixed := criteria[a.kind]; fixed != "" {
		values = []string{strings.NewReplacer("CONTEXT", "{{passages}}", "VALUE", strings.Join(values, "\n")).Replace(fixed)}
		a.note("%s is put to the judge as a criterion, and not computed as promptfoo does; check its threshold", a.kind)
	}
	criterion := strings.Join(values, "\n")
	if criterion == "" && guidance != "" {
		criterion, guidance = guidance, ""
	}
	if err := usableCriterion(criterion + guidance); err != nil {
		return strict.Node{}, err
	} else if threshold == nil && !a.summed { // without a threshold, promptfoo's grader gives only pass or fail
		return object("type", "rubric", "criteria", texts([]string{criterion}), "guidance", guidance), nil
	}
	return object("type", "llm_judge", "prompt", criterion, "threshold", threshold, "guidance", guidance), nil
}

// criteria returns the texts in an assertion's value, as the judge's templates.
func (c promptfooCase) criteria(n *strict.Node) (all []string, err error) {
	for _, item := range list(n) {
		if isReference(item.Value) {
			if item, err = c.content(item.Value); err != nil {
				return nil, err
			}
		}
		criterion, err := c.vars.criterion(str(&item), c.cfg.refer)
		if err != nil {
			return nil, err
		}
		all = append(all, criterion)
	}
	return all, nil
}

// guidance returns the user's own prompt for the grader, as further instructions for the judge.
func (a *assertion) guidance() (string, error) {
	own := cmp.Or(a.option("rubricPrompt"), first(&a.options, "rubricPrompt"))
	if own == nil || a.kind == "g-eval" || criteria[a.kind] != "" {
		return "", nil
	}
	source := *own
	if isReference(own.Value) {
		var err error
		if source, err = a.content(own.Value); err != nil {
			return "", err
		}
	}
	messages, err := messagesIn(source)
	var parts []string
	for _, m := range messages {
		parts = append(parts, m.content)
	}
	stand := object("output", "[the answer]", "completion", "[the answer]", "rubric", "[the criterion]", "criteria", "[the criterion]")
	filled, fillErr := a.variables(merge(object("input", "[the question]"), &a.vars.Node, &stand)).expand(strings.Join(parts, "\n\n"))
	a.note("a rubricPrompt became guidance, which the judge reads beside Assay's own prompt; remove what it says of the reply's form")
	return strings.ReplaceAll(filled, "{{", "{ {"), cmp.Or(err, fillErr)
}

// supplyContext has the runner give the judge the test's context as passages.
func (a *assertion) supplyContext() (err error) {
	source := "vars"
	if code := a.option("contextTransform"); code != nil {
		source, err = a.cfg.program(a.test.file, code, code.Value, transformCode)
	} else if a.vars.get("context") == nil {
		err = errors.New("it has no variable named context")
	}
	a.flags = append(a.flags, "--context", source)
	return err
}

// factuality returns correctness, which compares with the case's expected answer. A case has
// only one, so an assertion with another reference becomes a criterion.
func (a *assertion) factuality(values []string) (strict.Node, error) {
	reference, err := a.value(a.option("value"))
	switch {
	case err != nil || text.Blank(str(&reference)):
		return strict.Node{}, cmp.Or(err, errors.New("it has no reference"))
	case a.option("rubricPrompt") != nil:
		return strict.Node{}, errors.New("its rubricPrompt")
	case str(&reference) == a.expected():
		return object("type", "correctness"), nil
	}
	return object("type", "rubric", "criteria", texts([]string{"The answer agrees in substance with this reference: " + strings.Join(values, "\n")})), nil
}

// expected returns the reference of the test's first factuality assertion, if it has one.
func (c promptfooCase) expected() string {
	for queue := slices.Clone(list(first(c.node, "assert"))); len(queue) > 0; queue = queue[1:] {
		if strings.HasSuffix(str(first(&queue[0], "type")), "factuality") {
			reference, _ := c.value(first(&queue[0], "value"))
			return str(&reference)
		}
		queue = append(queue, list(first(&queue[0], "assert"))...)
	}
	return ""
}

// useGrader makes n the header's judge or embeddings, which key names. A suite has one of each.
func (cfg *config) useGrader(key string, n *strict.Node) error {
	if typed := first(n, "text", "embedding", "classification"); typed != nil {
		n = first(n, map[string]string{"judge": "text", "embeddings": "embedding"}[key])
	}
	if n == nil || (key == "embeddings") != strings.Contains(str(n), "embed") && !isReference(n.Value) {
		return nil // it is for the other kind of check
	}
	identity := key + str(n)
	if err, done := cfg.graders[identity]; done {
		return err
	}
	err := errors.New("it names no model")
	for _, p := range cfg.providersIn(n, 0) {
		var m *model
		if m, err = cfg.model(p.at, p.id, p.settings); err != nil {
			err = fmt.Errorf("its grader %s: %w", p.name(), err)
			continue
		}
		m.extra.Items = others(&m.extra, "response_format") // the judge asks for its own
		m.own = with(*without(&m.own, "extra"), "extra", m.extra)
		switch have := first(&strict.Node{Kind: strict.Map, Items: cfg.header}, key); {
		case key == "embeddings" && m.protocol != "openai" && !strings.HasPrefix(str(m.own.Get("model")), "gemini:"):
			err = fmt.Errorf("its grader %s: Assay takes embeddings from OpenAI's and Gemini's APIs", p.name())
		case have == nil:
			cfg.set(key, m.own)
		case str(have) != str(&m.own):
			err = fmt.Errorf("its grader %s: the suite has another as its %s, and can have only one", p.name(), key)
		}
	}
	cfg.graders[identity] = err
	return err
}
