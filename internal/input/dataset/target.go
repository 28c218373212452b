package dataset

import (
	"cmp"
	"encoding/json"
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
	// Tools are offered to the model. Its calls of them are the output's tool calls, and none is run.
	Tools []Tool `json:"tools"`
	// ToolChoice is auto, required, none or the name of a tool.
	ToolChoice string `json:"tool_choice"`

	// Prompt is a template of what the app is asked.
	Prompt string `json:"prompt"`
	// Messages is a prompt of several messages, of which the last is the user's.
	Messages []Message `json:"messages"`
	// PromptCommand is a program that reads the case and prints the messages.
	PromptCommand []string `json:"prompt_command"`
	// Transform is a program that reads the case and the app's output, and prints the output to grade.
	Transform []string `json:"transform"`

	// Timeout limits each call of the target, including all the model calls that it makes.
	Timeout time.Duration `json:"timeout"`
	// Format says how to read what a command or a service gives back.
	Format string `json:"format" doc:"enum=auto|text|json"`

	// Dir is the folder of the file that defines the target, and Pos is its position there.
	Dir string     `json:"-"`
	Pos strict.Pos `json:"-"`
}

// A Message is part of a prompt.
type Message struct {
	Role string `json:"role" doc:"required,enum=system|user|assistant"`
	// Content is a template.
	Content string `json:"content" doc:"required"`
}

// A Tool is a function that a model may ask for.
type Tool struct {
	Name        string `json:"name" doc:"shorthand,required"`
	Description string `json:"description"`
	// Parameters is the JSON Schema of its arguments.
	Parameters json.RawMessage `json:"parameters"`
	// Strict has the provider hold the arguments to the schema, if it can.
	Strict bool `json:"strict"`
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
