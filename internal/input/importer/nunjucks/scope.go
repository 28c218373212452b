package nunjucks

import (
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// Limits on templates, which may come from anywhere. Work is counted in bytes read or made.
const (
	maxDepth = 100
	maxWork  = 32 << 20  // of one rendering
	maxTotal = 256 << 20 // of all those that share a Budget
	stepWork = 64        // what a statement or a value counts for, at the least
)

// A Budget limits the work of many renderings together. Its zero value is unspent.
type Budget struct{ spent int }

// A scope is the state of one rendering.
type scope struct {
	vars      []strict.Node // a later one hides an earlier one of its name
	out       strings.Builder
	undefined []string
	work      int
	budget    *Budget
}

func (s *scope) run(body []statement) {
	for _, st := range body {
		s.spend(stepWork)
		if st.run != nil {
			st.run(s)
		} else {
			s.write(st.text)
		}
	}
}

func (s *scope) write(text string) {
	s.spend(len(text))
	s.out.WriteString(text)
}

func (s *scope) spend(work int) {
	s.work += work
	s.budget.spent += work
	if s.work > maxWork || s.budget.spent > maxTotal {
		fail(tooMuch)
	}
}

const tooMuch = "the template makes too much text"

// counted returns v, having spent the work of reading or making it.
func (s *scope) counted(v strict.Node) strict.Node {
	s.spend(v.Size() * stepWork)
	return v
}

// find returns the variable with a name, or nil.
func (s *scope) find(name string) *strict.Node {
	s.spend(len(s.vars) + len(name))
	for i, v := range slices.Backward(s.vars) {
		if v.Key == name {
			return &s.vars[i]
		}
	}
	return nil
}

func (s *scope) define(name string, v strict.Node) { s.vars = append(s.vars, named(name, v)) }

func named(name string, v strict.Node) strict.Node {
	v.Key = name
	return v
}
