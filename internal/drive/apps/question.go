package apps

import (
	"fmt"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
)

// A question is the part of a case that is sent to an app. It omits anything that
// gives away the answer.
type question struct {
	ID          string            `json:"id"`
	Session     string            `json:"session,omitzero"`
	Input       string            `json:"input"`
	History     eval.Transcript   `json:"history,omitzero"`
	Metadata    map[string]string `json:"metadata,omitzero"`
	Attachments []eval.Attachment `json:"attachments,omitempty"`
}

func questionOf(c eval.Case) question {
	return question{c.ID, c.Session, c.Input, c.History, c.Metadata, c.Attachments}
}

// expand fills in a template's {{input}}, {{id}}, {{session}} and {{metadata.KEY}}.
func expand(template string, c eval.Case) (filled string, err error) {
	filled = text.Expand(template, func(name string) string {
		key, isMetadata := strings.CutPrefix(name, "metadata.")
		value, has := c.Metadata[key]
		switch {
		case name == "input" || name == "query":
			return c.Input
		case name == "id":
			return c.ID
		case name == "session":
			return c.Session
		case isMetadata && has:
			return value
		case isMetadata:
			err = fmt.Errorf("the target uses {{%s}}, which the case does not have; add it", name)
		default:
			err = fmt.Errorf("the target uses the undefined variable {{%s}}; %s", name, naming.Suggest(name, []string{"input", "id", "session", "metadata.KEY"}))
		}
		return ""
	})
	return filled, err
}
