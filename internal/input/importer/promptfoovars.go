package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// variables are the vars of one promptfoo test.
type variables struct{ strict.Node }

// vars returns a test's variables merged over the defaults, with any files that
// they name read in.
func (cfg *config) vars(f file, test *strict.Node) (vars strict.Node, _ error) {
	var errs []error
	for _, n := range slices.Concat(list(first(cfg.defaults, "vars")), list(first(test, "vars"))) {
		if !n.Scalar() {
			vars = merge(vars, &n)
			continue
		}
		files, err := f.beside(n.Value)
		errs = append(errs, err)
		for _, f := range files {
			content, err := cfg.read(f)
			vars, errs = merge(vars, &content), append(errs, err)
		}
	}
	for i, v := range vars.Items {
		if strings.HasPrefix(v.Value, "file://") {
			content, err := cfg.follow(f, v.Value)
			vars.Items[i].Value, errs = str(&content), append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return vars, fmt.Errorf("its vars: %w", err)
	}
	return vars, nil
}

// combinations expands each list of texts, as promptfoo runs a test once for every item.
func combinations(vars strict.Node, expand bool) []variables {
	all := []variables{{strict.Node{Kind: strict.Map}}}
	for _, v := range vars.Items {
		values := []strict.Node{v}
		if expand && v.Kind == strict.List && len(v.Items) > 0 && v.Items[0].Kind == strict.Text {
			values = v.Items
		}
		var next []variables
		for _, sofar := range all {
			for _, value := range values {
				next = append(next, variables{with(sofar.Node, v.Key, &value)})
			}
		}
		all = next
	}
	return all
}

// expand replaces each {{name}} with show's text for that variable. Any other
// Nunjucks syntax is an error.
func (v variables) expand(template string, show func(*strict.Node) string) (filled string, err error) {
	if strings.Contains(template, "{%") || strings.Contains(template, "{#") {
		err = fmt.Errorf("the template %s has logic in it", wording.Quote(template))
	}
	filled = text.Expand(template, func(name string) string {
		if i := slices.IndexFunc(v.Items, func(n strict.Node) bool { return n.Key == name }); i >= 0 {
			return show(&v.Items[i])
		}
		err = fmt.Errorf("{{%s}} is not simply one of its vars", name)
		return ""
	})
	return filled, err
}

// input returns the prompt with its variables filled in. Without a prompt, it
// returns the variable that seems to hold the question, or else all the variables.
func (v variables) input(prompt strict.Node) (input string, history []strict.Node, err error) {
	if prompt.Kind == strict.Null {
		if question := first(&v.Node, "input", "query", "question", "prompt", "message", "text", "body"); question != nil {
			return str(question), nil, nil
		} else if len(v.Items) == 1 {
			return str(&v.Items[0]), nil, nil
		}
		var lines []string
		for _, item := range v.Items {
			lines = append(lines, item.Key+": "+str(&item))
		}
		return strings.Join(lines, "\n"), nil, nil
	}
	input, history, ok := conversation(&prompt)
	if !ok {
		return "", nil, fmt.Errorf("its prompt is neither text nor messages that end with a question: %s", excerpt(&prompt))
	}
	for i, m := range history {
		content, contentErr := v.expand(str(m.Get("content")), str)
		history[i], err = with(m, "content", content), errors.Join(err, contentErr)
	}
	input, inputErr := v.expand(input, str)
	return input, history, errors.Join(err, inputErr)
}
