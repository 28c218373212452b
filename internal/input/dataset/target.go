package dataset

import (
	"cmp"
	"time"

	"example.com/assay/internal/base/strict"
	"example.com/assay/llm"
)

// A Target is a header's "target". It has one of Command, HTTP and Model, or is the word none.
type Target struct {
	// Word is "none" for a file whose ready outputs are graded, whatever target the suite has.
	Word string `json:"type" doc:"shorthand,enum=none"`

	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`

	HTTP *Service `json:"http"`

	Model  *llm.Config `json:"model"`
	System string      `json:"system"`
	Prompt string      `json:"prompt"`

	// Timeout bounds one whole call of the target.
	Timeout time.Duration `json:"timeout"`
	// Format says how to read what a command or a service gives back.
	Format string `json:"format" doc:"enum=auto|text|json"`

	// Dir is the folder of the file that names it, and Pos the place.
	Dir string     `json:"-"`
	Pos strict.Pos `json:"-"`
}

// IsNone reports whether t says that there is no target. A nil Target says nothing.
func (t *Target) IsNone() bool {
	return t != nil && t.Word != "" && t.Command == nil && t.HTTP == nil && t.Model == nil
}

// A Service is a server that a case is posted to.
type Service struct {
	URL     string            `json:"url" doc:"shorthand,required"`
	Headers map[string]string `json:"headers"`
	// Body is a template of the JSON to post, in place of the case.
	Body *strict.Node `json:"body"`
	// Output maps keys of an output to paths in the reply, and Passage the keys
	// of a passage to paths in each of those.
	Output  map[string]string `json:"output"`
	Passage map[string]string `json:"passage"`
}

// shareTarget gives a suite's one target to the cases that have no header to name
// it, as in JSON Lines, and no output of their own.
func (s *Set) shareTarget() {
	var first *Target
	several := false
	for _, c := range s.Cases {
		if t := c.Target; t != nil && !t.IsNone() {
			first = cmp.Or(first, t)
			several = several || t != first
		}
	}
	for _, c := range s.Cases {
		switch {
		case c.Target != nil || first == nil:
		case c.Ready():
			c.OtherTarget = &first.Pos
		case !several:
			c.Target = first
		}
	}
}
