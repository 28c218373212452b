package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/llm"
)

// A question is a request to a model, through all the attempts to answer it.
type question struct {
	*model
	call *call
	// first is the request that is recorded, and next the one to send.
	first, next llm.Request
	accept      func(llm.Reply) error // nil if any reply will do
}

// receive fills in the call with what the model returned. If that is whole but unusable, the next attempt will say why.
func (q *question) receive(got llm.Reply, err error) error {
	c := q.call
	q.tape.setReply(c, golden.Reply{}.WithBody([]byte(got.Text)))
	switch c.Usage = got.Usage; {
	case err != nil && got.Text != "":
		return fmt.Errorf("%w; the reply was %s", err, wording.Quote(string(c.Reply.Body)))
	case err != nil || q.accept == nil:
		return err
	}
	if err := q.accept(c.modelReply()); err != nil {
		q.next = corrected(q.first, got.Text, err)
		return throttle.Unusable{Err: err}
	}
	return nil
}

// maxEcho is the longest reply that a retry shows to the model. A longer one is most often a loop,
// which could fill the context and which the model would go on with.
const maxEcho = 8 << 10

// corrected returns req followed by a reply that was unusable, and what was wrong with it.
func corrected(req llm.Request, reply string, unusable error) llm.Request {
	cause := cmp.Or(errors.Unwrap(unusable), unusable) // without the reply that the error quotes
	why := " could not be used: " + wording.Clip(cause.Error(), 1000) + "\nReply again in full, in the form that was asked for."
	req.Messages = slices.Clone(req.Messages)
	if last := len(req.Messages) - 1; last >= 0 && (text.Blank(reply) || len(reply) > maxEcho) {
		req.Messages[last].Content += "\n\nAn earlier reply to this" + why // some servers refuse two turns of one role
	} else {
		req.Messages = append(req.Messages, llm.Message{Role: "assistant", Content: reply}, llm.Message{Role: "user", Content: "That reply" + why})
	}
	return req
}
