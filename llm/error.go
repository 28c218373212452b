package llm

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/assay/internal/base/wording"
)

// An Error describes a call that gave no complete reply. Its Kind decides what a
// suite does next. Any other error from a [Model] is treated as [Unavailable].
type Error struct {
	// Kind classifies the failure.
	Kind Kind
	// Status is the HTTP status, if there was a response.
	Status int
	// Message is the provider's explanation.
	Message string
	// RetryAfter is how long the provider asked callers to wait, if it did.
	RetryAfter time.Duration
}

// Error returns the kind, with the status and the message if there are any.
func (e *Error) Error() string {
	s := e.Kind.String()
	if e.Status != 0 {
		s += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	if e.Message != "" {
		s += ": " + e.Message
	}
	return s
}

// A Kind is a way in which a call fails.
type Kind int

// The kinds of failure. A suite retries the first group, gives up on the case
// after the second, and stops the run after the third.
const (
	Unavailable Kind = iota // an outage, a broken connection or a garbled response
	RateLimited             // too many requests for now
	CutOff                  // the reply reached the token cap
	Refused                 // the model or a filter refused
	Unfinished              // the reply ended in some other way, such as in a tool call

	TooLong  // the prompt does not fit the context
	Rejected // the request is not acceptable

	BadKey       // the key is missing, wrong or not allowed to do this
	QuotaSpent   // the account has no credit or quota left
	UnknownModel // there is no such model or endpoint
)

// String describes the failure.
func (k Kind) String() string {
	switch k {
	case RateLimited:
		return "rate limited"
	case CutOff:
		return "the reply was cut off at the token cap"
	case Refused:
		return "the model refused"
	case Unfinished:
		return "the reply did not finish"
	case TooLong:
		return "the prompt is too long for the model's context"
	case Rejected:
		return "the request was rejected"
	case BadKey:
		return "not authorised"
	case QuotaSpent:
		return "the quota is spent"
	case UnknownModel:
		return "no such model or endpoint"
	}
	return "the model is unavailable"
}

// stopReasons lists a protocol's reasons for a reply to end, in lower case and with spaces between them.
type stopReasons struct{ whole, cutOff, refused string }

// check returns an error, with any detail that the provider gave, unless reason is one for a complete
// reply. Providers add new reasons, so an unknown one is a failure.
func (s stopReasons) check(reason, detail string) error {
	in := func(list string) bool { return slices.Contains(strings.Fields(list), strings.ToLower(reason)) }
	e := &Error{Kind: Unfinished, Message: fmt.Sprintf("its stop reason is %q", reason)}
	if detail != "" {
		e.Message += " (" + wording.Clip(detail, 400) + ")"
	}
	switch {
	case in(s.whole):
		return nil
	case in(s.cutOff):
		e.Kind = CutOff
	case in(s.refused):
		e.Kind = Refused
	}
	return e
}
