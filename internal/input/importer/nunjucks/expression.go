package nunjucks

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/assay/internal/base/strict"
)

type expression func(*scope) strict.Node

func constant(v strict.Node) expression { return func(s *scope) strict.Node { return s.counted(v) } }

var literals = map[string]strict.Node{"true": boolNode(true), "false": boolNode(false), "null": {}, "none": {}}

func isName(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	_, isLiteral := literals[token]
	return !isLiteral && (unicode.IsLetter(r) || r == '_' || r == '$')
}

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		fail("a tag of the template ends too soon")
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) accept(tokens ...string) bool {
	if len(p.tokens) < len(tokens) || !slices.Equal(p.tokens[:len(tokens)], tokens) {
		return false
	}
	p.tokens = p.tokens[len(tokens):]
	return true
}

func (p *parser) expect(token string) {
	if got := p.next(); got != token {
		fail("the template has %q in place of %q", got, token)
	}
}

func (p *parser) name() string {
	name := p.next()
	if !isName(name) {
		fail("the template has %q in place of a name", name)
	}
	return name
}

// whole parses the rest of the tag as one expression.
func (p *parser) whole() expression {
	e := p.expression()
	if len(p.tokens) > 0 {
		fail("the template cannot be read at %q", p.tokens[0])
	}
	return e
}

func (p *parser) expression() expression {
	defer p.nest()()
	then := p.binary(0)
	if !p.accept("if") {
		return then
	}
	test, otherwise := p.binary(0), constant(textNode(""))
	if p.accept("else") {
		otherwise = p.expression()
	}
	return func(s *scope) strict.Node {
		if Truthy(test(s)) {
			return then(s)
		}
		return otherwise(s)
	}
}

// operators lists the binary operators, the loosest first. A leading not binds at notLevel.
var operators = [][]string{{"or"}, {"and"}, {"in", "not in"}, {"==", "===", "!=", "!==", "<", "<=", ">", ">="}, {"~"}, {"+", "-"}, {"*", "/", "%"}}

const notLevel = 2

func (p *parser) binary(level int) expression {
	if level == len(operators) {
		return p.filtered()
	} else if level == notLevel && p.accept("not") {
		defer p.nest()()
		operand := p.binary(level)
		return func(s *scope) strict.Node { return boolNode(!Truthy(operand(s))) }
	}
	e := p.binary(level + 1)
	for {
		i := slices.IndexFunc(operators[level], func(op string) bool { return p.accept(strings.Fields(op)...) })
		if i < 0 {
			return e
		}
		op, left, right := operators[level][i], e, p.binary(level+1)
		e = func(s *scope) strict.Node {
			a := left(s)
			switch {
			case op != "or" && op != "and":
				return s.counted(operate(op, a, right(s)))
			case Truthy(a) == (op == "or"):
				return a
			}
			return right(s)
		}
	}
}

func (p *parser) filtered() expression {
	e := p.path()
	for p.accept("|") {
		e = p.call(e, p.name(), filters, "filter")
	}
	if negated := p.accept("is", "not", "defined"); negated || p.accept("is", "defined") {
		return func(s *scope) strict.Node { return boolNode(isUndefined(e(s)) == negated) }
	}
	return e
}

func (p *parser) call(subject expression, name string, table map[string]function, kind string) expression {
	f := table[name]
	if f == nil {
		fail("the template uses the %s %s", kind, name)
	}
	args := constant(strict.Node{})
	if p.accept("(") {
		args = p.list(")")
	}
	return func(s *scope) strict.Node { return s.counted(f(subject(s), args(s).Items)) }
}

func (p *parser) list(closing string) expression {
	var items []expression
	for !p.accept(closing) {
		if items != nil {
			p.expect(",")
		}
		items = append(items, p.expression())
	}
	return func(s *scope) strict.Node {
		list := strict.Node{Kind: strict.List}
		for _, item := range items {
			list.Items = append(list.Items, item(s))
		}
		return s.counted(list)
	}
}

func (p *parser) path() expression {
	e := p.primary()
	for {
		var key expression
		switch {
		case len(p.tokens) > 2 && p.tokens[0] == "." && p.tokens[2] == "(":
			p.next()
			e = p.call(e, p.name(), methods, "method")
			continue
		case p.accept("."):
			key = constant(textNode(p.name()))
		case p.accept("["):
			key = p.expression()
			p.expect("]")
		default:
			return e
		}
		parent := e
		e = func(s *scope) strict.Node { return s.counted(member(parent(s), Print(key(s)))) }
	}
}

var unescape = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`, `\`, "")

func (p *parser) primary() expression {
	token := p.next()
	if v, ok := literals[token]; ok {
		return constant(v)
	}
	switch first := token[0]; {
	case first == '(':
		e := p.expression()
		p.expect(")")
		return e
	case first == '[':
		return p.list("]")
	case first == '"' || first == '\'':
		return constant(textNode(unescape.Replace(token[1 : len(token)-1])))
	case '0' <= first && first <= '9':
		f, _ := strconv.ParseFloat(token, 64)
		return constant(numberNode(f))
	case !isName(token):
		fail("the template cannot be read at %q", token)
	case !p.seen[token]:
		p.names, p.seen[token] = append(p.names, token), true
	}
	return func(s *scope) strict.Node {
		if v := s.find(token); v != nil {
			return s.counted(*v)
		}
		return undefined(token)
	}
}
