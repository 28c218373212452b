package nunjucks

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A parser turns source into closures, which a scope then runs.
type parser struct {
	rest   string   // the source that is still to be read
	tokens []string // those left of the current tag
	names  []string
	seen   map[string]bool // the same names
	depth  int
}

var (
	opening = text.LazyRegexp(`\{[{%#]`)
	endRaw  = text.LazyRegexp(`\{%-?\s*end(raw|verbatim)\s*-?%\}`)
	token   = text.LazyRegexp(`(?s)^\s*(-?\}\}|-?%\}|[\pL_$][\pL\pN_$]*|\d+(?:\.\d+)?|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[=!]==?|[<>]=?|[-+*/%~|.,()\[\]=])`)
)

// block parses statements up to one of the tags in ends, and returns that tag.
func (p *parser) block(ends ...string) (body []statement, end string) {
	defer p.nest()()
	for {
		at := opening().FindStringIndex(p.rest)
		if at == nil {
			if ends != nil {
				fail("the template has no {%% %s %%}", ends[len(ends)-1])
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

func (p *parser) nest() (leave func()) {
	if p.depth++; p.depth > maxDepth {
		fail("the template is nested too deeply")
	}
	return func() { p.depth-- }
}

func (p *parser) comment() {
	comment, rest, closed := strings.Cut(p.rest, "#}")
	if p.rest = rest; !closed {
		fail("a comment in the template is not closed")
	} else if strings.HasSuffix(comment, "-") {
		p.rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	}
}

// scan splits the current tag into tokens.
func (p *parser) scan(closing string) {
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
	fail("the template cannot be read at %s", wording.Quote(wording.Clip(p.rest, 30)))
}

func (p *parser) print() statement {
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
		s.write(Print(v))
	}}
}

func (p *parser) tag(name string) statement {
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
			if known := s.find(name); known != nil {
				*known = named(name, v)
			} else {
				s.define(name, v)
			}
		}}
	case "raw", "verbatim":
		at := endRaw().FindStringIndex(p.rest)
		if at == nil {
			fail("the template has no {%% end%s %%}", name)
		}
		raw := p.rest[:at[0]]
		p.rest = p.rest[at[1]:]
		return statement{text: raw}
	}
	panic(failure{fmt.Errorf("the template has the tag {%% %s %%}", name)})
}

func (p *parser) condition() statement {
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
		if Truthy(test(s)) {
			s.run(then)
		} else {
			s.run(otherwise)
		}
	}}
}

func (p *parser) loop() statement {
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
			fail("the template loops over %s", all.Kind)
		} else if len(all.Items) == 0 {
			s.run(empty)
		}
		outer := len(s.vars)
		for i, item := range all.Items {
			s.spend(8 * stepWork)
			s.define(key, textNode(item.Key))
			s.define(name, item)
			s.define("loop", loopState(i, len(all.Items)))
			s.run(body)
			s.vars = s.vars[:outer]
		}
	}}
}

func loopState(i, n int) strict.Node {
	count := func(key string, n int) strict.Node { return named(key, numberNode(float64(n))) }
	return strict.Node{Kind: strict.Map, Items: []strict.Node{
		count("index", i+1), count("index0", i), count("revindex", n-i), count("revindex0", n-i-1), count("length", n),
		named("first", boolNode(i == 0)), named("last", boolNode(i == n-1)),
	}}
}
