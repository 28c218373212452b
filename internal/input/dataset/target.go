package dataset

import (
	"cmp"
	"time"

	"example.com/assay/internal/base/strict"
	"example.com/assay/llm"
)

// A Target is a header's "target". It has one of Command, HTTP and Model, or is the word none.
type Target struct {
	// Type is "none" to grade the outputs in this file, even if the suite has a target.
	Type string `json:"type" doc:"shorthand,enum=none"`

	Command []string `json:"command"`
	// Persistent keeps the command running. It reads a case from each line, and prints a line for each.
	Persistent bool `json:"persistent"`

	HTTP *Service `json:"http"`
	// Start is the command that runs the service. It is to listen on PORT, which is {{port}} in the url.
	Start []string `json:"start"`

	// Env is added to the environment of command or start.
	Env map[string]string `json:"env"`

	Model  *llm.Config `json:"model"`
	System string      `json:"system"`
	Prompt string      `json:"prompt"`

	// Timeout limits each call of the target, including all the model calls that it makes.
	Timeout time.Duration `json:"timeout"`
	// Format says how to read what a command or a service gives back.
	Format string `json:"format" doc:"enum=auto|text|json"`

	// Dir is the folder of the file that defines the target, and Pos is its position there.
	Dir string     `json:"-"`
	Pos strict.Pos `json:"-"`
}

// IsNone reports whether t is "target: none". It is false for a nil t.
func (t *Target) IsNone() bool {
	return t != nil && t.Type != "" && t.Command == nil && t.Start == nil && t.HTTP == nil && t.Model == nil
}

// A Service is a server that a case is posted to.
type Service struct {
	URL     string            `json:"url" doc:"shorthand,required"`
	Headers map[string]string `json:"headers"`
	// Body is a template of the JSON to post, in place of the case.
	Body *strict.Node `json:"body"`
	// Stream is the JSON path of the text in each event, for a reply in server-sent events or JSON Lines.
	Stream string `json:"stream"`
	// Output maps the keys of an output to JSON paths in the reply.
	Output map[string]string `json:"output"`
	// Passage maps the keys of a passage to JSON paths within each of the reply's passages.
	Passage map[string]string `json:"passage"`
}

// shareTarget gives the suite's target, if it has exactly one, to the cases that
// have no target and no output, such as those in JSON Lines, which has no header.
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
