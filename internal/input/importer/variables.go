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

// variables are the vars of one test.
type variables struct{ strict.Node }

// get returns the variable of exactly that name, or nil.
func (v variables) get(name string) *strict.Node {
	if i := slices.IndexFunc(v.Items, func(n strict.Node) bool { return n.Key == name }); i >= 0 {
		return &v.Items[i]
	}
	return nil
}

// openTag matches a template that ends inside a tag. promptfoo takes one as plain text.
var openTag = text.LazyRegexp(`\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$`)

func isTemplate(s string) bool {
	return (strings.Contains(s, "{{") || strings.Contains(s, "{%") || strings.Contains(s, "{#")) && !openTag().MatchString(s)
}

// compile parses a template, or returns one that prints source as it is.
func compile(source string) (*template, error) {
	if !isTemplate(source) {
		return &template{body: []statement{{text: source}}}, nil
	}
	t, err := parseTemplate(source)
	if err != nil {
		return nil, fmt.Errorf("%w, in %s", err, wording.Quote(wording.Clip(source, 80)))
	}
	return t, nil
}

// fill renders t. A variable with no value is printed as nothing, and listed.
func (v variables) fill(t *template) (_ string, undefined []string, _ error) {
	for _, name := range t.names {
		if v.get(name) == nil && (name == "env" || name == "_conversation") {
			return "", nil, fmt.Errorf("a template reads %s, which is known only in a run", name)
		}
	}
	return t.render(merge(object("vars", &v.Node), &v.Node))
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
func (v variables) expandAll(n strict.Node) (_ strict.Node, err error) {
	if n.Kind == strict.Text {
		n.Value, err = v.expand(n.Value)
	}
	n.Items = slices.Clone(n.Items)
	for i := 0; i < len(n.Items) && err == nil; i++ {
		n.Items[i], err = v.expandAll(n.Items[i])
	}
	return n, err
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
			for _, name := range t.names {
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
	if translated, ok := t.translate(func(name string) (string, bool) {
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
			values.Items[i].Kind, values.Items[i].Value = strict.Text, printed(v)
		}
		if v.Kind != strict.Null && withTypes {
			typed = append(typed, v.Key)
		}
	}
	return with(values, "_json", strings.Join(typed, ","))
}
