package phrase

import (
	"regexp/syntax"
	"unicode/utf8"

	"example.com/assay/internal/base/text"
)

// A thread is a partial match: it began at start, and continues at instruction pc.
type thread struct {
	pc    uint32
	start int
}

// run returns the first match of prog in s. It matches as package regexp does, except that
// word boundaries follow Unicode. It advances all threads together, so its time is linear.
func run(prog *syntax.Prog, s string) (match []int) {
	var (
		waiting, ready []thread
		visited        = make([]int, len(prog.Inst)) // for each instruction, 1 plus the last position at which it was visited
		pos            int
		context        syntax.EmptyOp
		follow         func(thread)
	)
	follow = func(t thread) {
		if visited[t.pc] > pos {
			return
		}
		visited[t.pc] = pos + 1
		switch inst := &prog.Inst[t.pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			follow(thread{inst.Out, t.start})
			follow(thread{inst.Arg, t.start})
		case syntax.InstNop, syntax.InstCapture:
			follow(thread{inst.Out, t.start})
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				follow(thread{inst.Out, t.start})
			}
		default:
			ready = append(ready, t)
		}
	}
	for previous := rune(-1); pos <= len(s) && (match == nil || len(waiting) > 0); {
		next, width := rune(-1), 1
		if pos < len(s) {
			next, width = utf8.DecodeRuneInString(s[pos:])
		}
		if context, ready = between(previous, next), ready[:0]; match == nil {
			waiting = append(waiting, thread{uint32(prog.Start), pos})
		}
		for _, t := range waiting {
			follow(t)
		}
		waiting = waiting[:0]
		for _, t := range ready {
			if inst := &prog.Inst[t.pc]; inst.Op == syntax.InstMatch {
				match = []int{t.start, pos}
				break // the pattern prefers this thread to those after it
			} else if next >= 0 && inst.MatchRune(next) {
				waiting = append(waiting, thread{inst.Out, t.start})
			}
		}
		previous, pos = next, pos+width
	}
	return match
}

// between returns the empty-width assertions that hold between two characters. In
// a script without spaces, every position counts as a word boundary.
func between(a, b rune) syntax.EmptyOp {
	context := syntax.EmptyOpContext(a, b)
	if a < utf8.RuneSelf && b < utf8.RuneSelf {
		return context
	}
	context &^= syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary
	if (inWord(a) || a == '_') != (inWord(b) || b == '_') || text.Unspaced(a) || text.Unspaced(b) {
		return context | syntax.EmptyWordBoundary
	}
	return context | syntax.EmptyNoWordBoundary
}
