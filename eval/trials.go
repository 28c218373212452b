package eval

import (
	"fmt"
	"strconv"
	"strings"
)

// Trials say how often a case runs, and how many of those runs must pass. Each
// trial has its own recordings. One invalid, critical or mechanical failure fails
// the case, however many trials pass.
type Trials struct {
	// Count is the number of runs. It defaults to the number of the case's Outputs, or else 1.
	Count int `json:"count,omitzero" doc:"shorthand"`
	// Pass is how many must pass: all (the default), any, or a number.
	Pass Quorum `json:"pass,omitzero"`
}

// IsZero reports whether t is the default, which JSON leaves out.
func (t Trials) IsZero() bool { return t.Count == 0 && t.Pass.IsZero() }

// A Quorum is the minimum number of trials that must pass, or [All]. Zero means
// unset, and behaves as All.
type Quorum int

// All requires every trial to pass, and Any at least one.
const (
	All Quorum = -1
	Any Quorum = 1
)

// IsZero reports whether q is the default, which JSON leaves out.
func (q Quorum) IsZero() bool { return q == 0 || q == All }

// Of returns how many of n trials must pass.
func (q Quorum) Of(n int) int {
	if q.IsZero() {
		return n
	}
	return int(q)
}

// UnmarshalText accepts all, any, or a number from 1.
func (q *Quorum) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	switch n, err := strconv.Atoi(word); {
	case word == "all":
		*q = All
	case word == "any":
		*q = Any
	case err == nil && n > 0:
		*q = Quorum(n)
	default:
		return fmt.Errorf("%q is not all, any, or a number from 1", text)
	}
	return nil
}
