package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// Limits on a template, which may come from anywhere.
const (
	maxDepth = 100
	maxWork  = 64 << 20 // bytes made, and loop turns at 1,024 each
)

// A template is in the part of the Nunjucks language that eval files use: variables, paths,
// common filters, if, for, set and raw. Anything else is an error, so that none is filled in wrongly.
type template struct {
	// names lists the variables that it reads, in order of first use.
	names []string
	body  []statement
}

// A statement is text, a variable that is printed as it is, or else something to run.
type statement struct {
	text, name string
	run        func(*scope)
}

// A templateFailure is what the parser and the renderer panic with.
type templateFailure struct{ error }

func failTemplate(format string, args ...any) { panic(templateFailure{fmt.Errorf(format, args...)}) }

func catch(err *error) {
	if p := recover(); p != nil {
		f, ok := p.(templateFailure)
		if !ok {
			panic(p)
		}
		*err = f.error
	}
}

func parseTemplate(source string) (t *template, err error) {
	defer catch(&err)
	p := &templateParser{rest: source}
	body, _ := p.block()
	return &template{p.names, body}, nil
}

// render fills in the template from a mapping. It also lists what it printed as
// nothing for want of a value.
func (t *template) render(vars strict.Node) (_ string, undefined []string, err error) {
	defer catch(&err)
	s := &scope{vars: slices.Clone(vars.Items)}
	s.run(t.body)
	return s.out.String(), s.undefined, nil
}

// translate returns the template with as(name) in place of each variable. It reports
// false if the template has more than text and plain variables, or as refuses one.
func (t *template) translate(as func(name string) (string, bool)) (string, bool) {
	var b strings.Builder
	for _, s := range t.body {
		piece, ok := s.text, s.run == nil && !strings.Contains(s.text, "{{")
		if s.name != "" {
			piece, ok = as(s.name)
			ok = ok && !strings.HasSuffix(b.String(), "{")
		}
		if !ok {
			return "", false
		}
		b.WriteString(piece)
	}
	return b.String(), true
}

type scope struct {
	vars      []strict.Node // a later one hides an earlier one of its name
	out       strings.Builder
	undefined []string
	work      int
}

func (s *scope) run(body []statement) {
	for _, st := range body {
		if st.run != nil {
			st.run(s)
		} else {
			s.spend(len(st.text))
			s.out.WriteString(st.text)
		}
	}
}

func (s *scope) spend(work int) {
	if s.work += work; s.work > maxWork {
		failTemplate("the template makes too much text")
	}
}

func (s *scope) find(name string) int {
	for i, v := range slices.Backward(s.vars) {
		if v.Key == name {
			return i
		}
	}
	return -1
}

func (s *scope) define(name string, v strict.Node) {
	v.Key = name
	s.vars = append(s.vars, v)
}

type templateParser struct {
	rest   string   // the source that is still to be read
	tokens []string // those left of the current tag
	names  []string
	depth  int
}

var (
	opening = text.LazyRegexp(`\{[{%#]`)
	endRaw  = text.LazyRegexp(`\{%-?\s*end(raw|verbatim)\s*-?%\}`)
	token   = text.LazyRegexp(`(?s)^\s*(-?\}\}|-?%\}|[\pL_$][\pL\pN_$]*|\d+(?:\.\d+)?|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[=!]==?|[<>]=?|[-+*/%~|.,()\[\]=])`)
)

// block parses statements up to one of the tags in ends, and returns that tag.
func (p *templateParser) block(ends ...string) (body []statement, end string) {
	defer p.nest()()
	for {
		at := opening().FindStringIndex(p.rest)
		if at == nil {
			if ends != nil {
				failTemplate("the template has no {%% %s %%}", ends[len(ends)-1])
			}
			return append(body, statement{text: p.rest}), ""
		}
		before, kind := p.rest[:at[0]], p.rest[at[0]+1]
		var trims bool
		if p.rest, trims = strings.CutPrefix(p.rest[at[1]:], "-"); trims {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		switch body = append(body, statement{text: before}); kind {
		case '#':
			p.comment()
		case '{':
			p.scan("}}")
			body = append(body, p.print())
		default:
			p.scan("%}")
			tag := p.next()
			if slices.Contains(ends, tag) {
				return body, tag
			}
			body = append(body, p.tag(tag))
		}
	}
}

func (p *templateParser) nest() (leave func()) {
	if p.depth++; p.depth > maxDepth {
		failTemplate("the template is nested too deeply")
	}
	return func() { p.depth-- }
}

func (p *templateParser) comment() {
	comment, rest, closed := strings.Cut(p.rest, "#}")
	if p.rest = rest; !closed {
		failTemplate("a comment in the template is not closed")
	} else if strings.HasSuffix(comment, "-") {
		p.rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	}
}

// scan splits the current tag into tokens.
func (p *templateParser) scan(closing string) {
	for p.tokens = nil; len(p.tokens) < 10*maxDepth; {
		m := token().FindStringSubmatch(p.rest)
		if m == nil {
			break
		}
		switch p.rest = p.rest[len(m[0]):]; m[1] {
		case "-" + closing:
			p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
			return
		case closing:
			return
		}
		p.tokens = append(p.tokens, m[1])
	}
	failTemplate("the template cannot be read at %s", wording.Quote(wording.Clip(p.rest, 30)))
}

func (p *templateParser) print() statement {
	var name string
	if len(p.tokens) == 1 && isName(p.tokens[0]) {
		name = p.tokens[0]
	}
	value := p.whole()
	return statement{name: name, run: func(s *scope) {
		v := value(s)
		if isUndefined(v) {
			s.undefined = append(s.undefined, v.Value)
		}
		shown := printed(v)
		s.spend(len(shown))
		s.out.WriteString(shown)
	}}
}

func (p *templateParser) tag(name string) statement {
	switch name {
	case "if":
		return p.condition()
	case "for":
		return p.loop()
	case "set":
		name := p.name()
		p.expect("=")
		value := p.whole()
		return statement{run: func(s *scope) {
			v := value(s)
			if i := s.find(name); i >= 0 {
				s.vars[i] = v
				s.vars[i].Key = name
			} else {
				s.define(name, v)
			}
		}}
	case "raw", "verbatim":
		at := endRaw().FindStringIndex(p.rest)
		if at == nil {
			failTemplate("the template has no {%% end%s %%}", name)
		}
		raw := p.rest[:at[0]]
		p.rest = p.rest[at[1]:]
		return statement{text: raw}
	}
	panic(templateFailure{errors.New("the template has the tag {% " + name + " %}")})
}

func (p *templateParser) condition() statement {
	defer p.nest()()
	test := p.whole()
	then, end := p.block("elif", "elseif", "else", "endif")
	var otherwise []statement
	switch end {
	case "elif", "elseif":
		otherwise = []statement{p.condition()}
	case "else":
		otherwise, _ = p.block("endif")
	}
	return statement{run: func(s *scope) {
		if truthy(test(s)) {
			s.run(then)
		} else {
			s.run(otherwise)
		}
	}}
}

func (p *templateParser) loop() statement {
	key, name := "", p.name()
	if p.accept(",") {
		key, name = name, p.name()
	}
	p.expect("in")
	over := p.whole()
	body, end := p.block("else", "endfor")
	var empty []statement
	if end == "else" {
		empty, _ = p.block("endfor")
	}
	return statement{run: func(s *scope) {
		all := over(s)
		if all.Kind != strict.Null && (all.Scalar() || (all.Kind == strict.Map) != (key != "")) {
			failTemplate("the template loops over %s", all.Kind)
		} else if len(all.Items) == 0 {
			s.run(empty)
		}
		outer := len(s.vars)
		for i, item := range all.Items {
			s.spend(1024)
			s.define(key, textNode(item.Key))
			s.define(name, item)
			s.define("loop", loopState(i, len(all.Items)))
			s.run(body)
			s.vars = s.vars[:outer]
		}
	}}
}

func loopState(i, n int) strict.Node {
	state := &scope{}
	for name, value := range map[string]int{"index": i + 1, "index0": i, "revindex": n - i, "revindex0": n - i - 1, "length": n} {
		state.define(name, numberNode(float64(value)))
	}
	state.define("first", boolNode(i == 0))
	state.define("last", boolNode(i == n-1))
	slices.SortFunc(state.vars, func(a, b strict.Node) int { return strings.Compare(a.Key, b.Key) })
	return strict.Node{Kind: strict.Map, Items: state.vars}
}
