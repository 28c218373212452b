// Package nunjucks fills in templates in the part of the Nunjucks language that eval files
// use: variables, paths, common filters, if, for, set and raw. Anything else is an error,
// so that no template is filled in wrongly.
package nunjucks

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// A Template is a parsed template.
type Template struct {
	// Names lists the variables that it reads, in order of first use.
	Names []string
	body  []statement
}

// A statement is either text or something to run.
type statement struct {
	text string
	run  func(*scope)
	name string // the variable that run prints, if it does no more than that
}

// Parse parses a template.
func Parse(source string) (_ *Template, err error) {
	defer catch(&err)
	p := &parser{rest: source, seen: map[string]bool{}}
	body, _ := p.block()
	return &Template{p.names, body}, nil
}

// Literal returns a template that prints text as it is.
func Literal(text string) *Template { return &Template{body: []statement{{text: text}}} }

// Render fills in the template from a mapping. It also lists the names that it printed
// as nothing, because they had no value.
func (t *Template) Render(vars strict.Node, budget *Budget) (_ string, undefined []string, err error) {
	defer catch(&err)
	s := &scope{vars: slices.Clone(vars.Items), budget: budget}
	s.run(t.body)
	return s.out.String(), s.undefined, nil
}

// Translate returns the template with as(name) in place of each variable. It reports
// false if the template has more than text and plain variables, or as refuses one.
func (t *Template) Translate(as func(name string) (string, bool)) (string, bool) {
	var b strings.Builder
	for _, s := range t.body {
		piece, ok := s.text, s.run == nil && !strings.Contains(s.text, "{{")
		if s.name != "" {
			piece, ok = as(s.name)
			ok = ok && !strings.HasSuffix(b.String(), "{")
		}
		if !ok || b.Len() > maxWork {
			return "", false
		}
		b.WriteString(piece)
	}
	return b.String(), true
}

// Variable returns the variable's name if the template is one plain variable, and else "".
func (t *Template) Variable() string {
	if len(t.body) != 3 || t.body[0].text != "" || t.body[2].text != "" {
		return ""
	}
	return t.body[1].name
}

// A failure is what the parser and the renderer panic with.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

// catch turns a failure into an error. It must be deferred.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case failure:
		*err = p.error
	default:
		panic(p)
	}
}
