package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/importer/nunjucks"
)

// variables are the vars of one test.
type variables struct {
	strict.Node
	budget *nunjucks.Budget
}

func (d *Dataset) variables(values strict.Node) variables { return variables{values, &d.budget} }

// get returns the variable of exactly that name, or nil.
func (v variables) get(name string) *strict.Node { return exactly(&v.Node, name) }

// openTag matches a template that ends inside a tag. promptfoo takes one as plain text.
var openTag = text.LazyRegexp(`\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$`)

func isTemplate(s string) bool {
	return (strings.Contains(s, "{{") || strings.Contains(s, "{%") || strings.Contains(s, "{#")) && !openTag().MatchString(s)
}

// compile parses a template, or returns one that prints source as it is.
func compile(source string) (*nunjucks.Template, error) {
	if !isTemplate(source) {
		return nunjucks.Literal(source), nil
	}
	t, err := nunjucks.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("%w, in %s", err, wording.Quote(wording.Clip(source, 80)))
	}
	return t, nil
}

// fill renders t. A variable with no value is printed as nothing, and listed.
func (v variables) fill(t *nunjucks.Template) (_ string, undefined []string, _ error) {
	for _, name := range t.Names {
		if v.get(name) == nil && (name == "env" || name == "_conversation") {
			return "", nil, fmt.Errorf("a template reads %s, which is known only in a run", name)
		}
	}
	return t.Render(strict.Node{Items: slices.Concat(object("vars", &v.Node).Items, v.Items)}, v.budget)
}

// expand renders a template. A variable with no value is an error, as a check for
// the wrong text could pass.
func (v variables) expand(source string) (string, error) {
	t, err := compile(source)
	if err != nil {
		return "", err
	}
	filled, undefined, err := v.fill(t)
	if err == nil && undefined != nil {
		err = fmt.Errorf("{{%s}} is not one of its vars", undefined[0])
	}
	return filled, err
}

// expandAll is like expand, for every text within n.
func (v variables) expandAll(n strict.Node) (strict.Node, error) {
	return rewrite(n, func(n *strict.Node) (err error) {
		if n.Kind == strict.Text {
			n.Value, err = v.expand(n.Value)
		}
		return err
	})
}

// resolve returns v with each variable that refers to others filled in.
func (v variables) resolve() (variables, error) {
	v.Items = slices.Clone(v.Items)
	var errs []error
	started, done := map[string]bool{}, map[string]bool{}
	var visit func(n *strict.Node)
	visit = func(n *strict.Node) {
		if n == nil || done[n.Key] || n.Kind != strict.Text || !isTemplate(n.Value) {
			return
		} else if started[n.Key] {
			errs = append(errs, fmt.Errorf("its variable %s refers to itself", n.Key))
			return
		}
		started[n.Key] = true
		if t, err := compile(n.Value); err == nil {
			for _, name := range t.Names {
				visit(v.get(name))
			}
		}
		if filled, err := v.expand(n.Value); err != nil {
			errs = append(errs, fmt.Errorf("its variable %s: %w", n.Key, err))
		} else if errs == nil {
			n.Value = filled
		}
		done[n.Key] = true
	}
	for i := range v.Items {
		visit(&v.Items[i])
	}
	return v, errors.Join(errs...)
}

// criterion renders a judge's criterion. Where it can, it leaves each variable as
// the reference that refer gives, so that the judge gets that text as data and not as instructions.
func (v variables) criterion(source string, refer func(name string) string) (string, error) {
	t, err := compile(source)
	if err != nil {
		return "", err
	}
	if translated, ok := t.Translate(func(name string) (string, bool) {
		return refer(name), !text.Blank(str(v.get(name)))
	}); ok {
		return translated, nil
	}
	filled, err := v.expand(source)
	return strings.ReplaceAll(filled, "{{", "{ {"), err
}

// metadata returns values as a case's metadata. For the runners, it can name those that are not text.
func metadata(values strict.Node, withTypes bool) strict.Node {
	values.Items = slices.Clone(values.Items)
	var typed []string
	for i, v := range values.Items {
		switch v.Kind {
		case strict.Text:
			continue
		case strict.Number, strict.Bool, strict.Null:
			values.Items[i].Kind, values.Items[i].Value = strict.Text, nunjucks.Print(v)
		}
		if withTypes {
			typed = append(typed, v.Key)
		}
	}
	return with(values, "_json", strings.Join(typed, ","))
}
