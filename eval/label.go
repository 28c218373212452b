package eval

import "strings"

// A Label is a person's verdict on an output.
type Label string

// The labels: Good for an output that should pass, and Bad for one that should fail.
const (
	Good Label = "pass"
	Bad  Label = "fail"
)

// UnmarshalText accepts pass or fail, and a spreadsheet's yes, no, true or false.
func (l *Label) UnmarshalText(text []byte) error {
	switch strings.ToLower(strings.TrimSpace(string(text))) {
	case "yes", "true":
		*l = Good
	case "no", "false":
		*l = Bad
	default:
		return oneOf(l, text, Good, Bad)
	}
	return nil
}
