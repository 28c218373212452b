package check

import (
	"slices"
	"strings"

	"example.com/assay/eval"
)

// A pattern is an expected call, and the facts that a call must have to match it.
type pattern struct {
	call  eval.ToolCall
	facts []string
}

// A matcher pairs patterns with calls, one to one.
type matcher struct {
	patterns []pattern
	having   map[string][]int // the calls that have each fact, in order
	taken    map[string]int   // for each fact, how many of its leading calls are known to be matched

	found   []bool // by pattern
	takenBy []int  // by call: a pattern, or -1
	visited []bool // by call, during the search for an augmenting path
}

func newMatcher(patterns []pattern, calls []eval.ToolCall, factsOf func(eval.ToolCall) ([]string, bool)) *matcher {
	m := &matcher{
		patterns: patterns,
		having:   map[string][]int{},
		taken:    map[string]int{},
		found:    make([]bool, len(patterns)),
		takenBy:  slices.Repeat([]int{-1}, len(calls)),
		visited:  make([]bool, len(calls)),
	}
	for _, p := range patterns {
		for _, fact := range p.facts {
			m.having[fact] = nil
		}
	}
	for i, call := range calls {
		if _, named := m.having[call.Name]; !named {
			continue
		}
		facts, _ := factsOf(call)
		for _, fact := range facts {
			if list, wanted := m.having[fact]; wanted {
				m.having[fact] = append(list, i)
			}
		}
	}
	return m
}

// rarest returns the fact of pattern p that the fewest calls have. Only those
// calls can match p.
func (m *matcher) rarest(p int) string {
	return slices.MinFunc(m.patterns[p].facts, func(a, b string) int { return len(m.having[a]) - len(m.having[b]) })
}

func (m *matcher) matches(p, call int) bool {
	return !slices.ContainsFunc(m.patterns[p].facts, func(fact string) bool {
		_, has := slices.BinarySearch(m.having[fact], call)
		return !has
	})
}

// match finds a maximum bipartite matching. A greedy one would not do: a loose
// pattern could take the only call that matches a strict one.
func (m *matcher) match() {
	hopeless := map[string]bool{} // once a pattern finds no call, an identical one cannot either
	for p := range m.patterns {
		key := strings.Join(m.patterns[p].facts, "\n")
		if m.found[p] = !hopeless[key] && m.place(p); m.found[p] {
			clear(m.visited) // only on success: after a failure, the visited calls are still dead ends
		} else {
			hopeless[key] = true
		}
	}
}

// place assigns a call to pattern p, moving other patterns to other calls if necessary.
func (m *matcher) place(p int) bool {
	fact := m.rarest(p)
	candidates := m.having[fact]
	for m.taken[fact] < len(candidates) && m.takenBy[candidates[m.taken[fact]]] >= 0 {
		m.taken[fact]++
	}
	for _, call := range candidates[m.taken[fact]:] {
		if m.takenBy[call] < 0 && m.matches(p, call) {
			m.takenBy[call] = p
			return true
		}
	}
	for _, call := range candidates {
		if !m.visited[call] && m.matches(p, call) {
			if m.visited[call] = true; m.place(m.takenBy[call]) {
				m.takenBy[call] = p
				return true
			}
		}
	}
	return false
}

// firstOutOfOrder returns the first pattern that has no matching call after those of the
// patterns before it, or -1. For ordering, greedily taking the earliest match is optimal.
func (m *matcher) firstOutOfOrder() int {
	next := 0
	for p := range m.patterns {
		candidates := m.having[m.rarest(p)]
		from, _ := slices.BinarySearch(candidates, next)
		i := slices.IndexFunc(candidates[from:], func(call int) bool { return m.matches(p, call) })
		if i < 0 {
			return p
		}
		next = candidates[from+i] + 1
	}
	return -1
}
