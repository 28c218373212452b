package batch

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/cost"
)

// A Fate is what became of a line of replies. One that several cases asked for has the highest that any gave it.
type Fate int

// The fates.
const (
	unknown Fate = iota
	others
	unreadable
	duplicate
	Unneeded // its request already had a recording
	Failed   // the provider gave no complete reply
	Unusable // the reply is not what was asked for
	Recorded
)

var fateWords = [...]string{
	unknown:    "not for any request of this run, as when a case has changed or was not selected",
	others:     "left to other packages or tests",
	unreadable: "not a batch's result, with a custom_id and a response or an error",
	duplicate:  "a duplicate of a line that was taken",
	Unneeded:   "for a request that was already recorded",
	Failed:     "a failed call",
	Unusable:   "an unusable reply",
}

// A Reply is one line of a batch's results.
type Reply struct {
	Line int

	status int
	body   spool.Extent
	fate   Fate
	cause  string
}

func (b *Batch) readReplies() error {
	if b.Replies == "" {
		return nil
	}
	err := eachLine(b.Replies, func(n int, line []byte) error {
		b.replies = append(b.replies, b.parseReply(n, line))
		return nil
	})
	if err != nil {
		return strict.FileError(b.Replies, err)
	}
	if len(b.replies) > 0 && !slices.ContainsFunc(b.replies, func(r *Reply) bool { return r.fate != unreadable }) {
		return fmt.Errorf(`%s:%d: no line is a batch's result; each is like {"custom_id": "…", "response": {"status_code": 200, "body": {…}}}`, b.Replies, b.replies[0].Line)
	}
	return nil
}

func (b *Batch) parseReply(n int, line []byte) *Reply {
	var result struct {
		CustomID string `json:"custom_id"`
		Response struct {
			Status int            `json:"status_code"`
			Body   jsontext.Value `json:"body"`
		} `json:"response"`
		Error jsontext.Value `json:"error"`
	}
	err := json.Unmarshal(line, &result, jsontext.AllowInvalidUTF8(true))
	r, body := &Reply{Line: n, status: cmp.Or(result.Response.Status, http.StatusOK)}, []byte(result.Response.Body)
	if result.Error != nil && result.Error.Kind() != 'n' { // the call was never made, as when the batch expired
		body = fmt.Appendf(nil, `{"error":%s}`, result.Error)
	}
	if err != nil || result.CustomID == "" || body == nil && result.Response.Status == 0 {
		r.fate = unreadable
	} else if owner, id, ok := parseCustomID(result.CustomID); ok {
		if r.body, b.byID[id] = b.spool.Put(body), append(b.byID[id], r); b.isOthers(owner) {
			r.fate = others
		}
	}
	return r
}

// RepliesTo returns the lines that answer the request with this id, in the file's order.
func (b *Batch) RepliesTo(id string) []*Reply { return b.byID[id] }

// Response returns the HTTP status and body of a reply.
func (b *Batch) Response(r *Reply) (status int, body []byte, err error) {
	body, err = b.spool.Get(r.body, nil)
	return r.status, body, err
}

// Settle notes what became of r. paid is its cost at the usual prices, and cause says why it was no use.
func (b *Batch) Settle(r *Reply, fate Fate, paid cost.Tally, cause string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r.fate < Failed && paid.Input+paid.Output > 0 {
		b.answered = b.answered.Plus(paid)
	}
	if fate > r.fate {
		r.fate, r.cause = fate, cause
	}
}

// replyNotes accounts for every line of the replies.
func (b *Batch) replyNotes() []string {
	for _, same := range b.byID {
		if slices.ContainsFunc(same, func(r *Reply) bool { return r.fate == Recorded }) {
			for _, r := range same {
				if r.fate == unknown || r.fate == Unneeded {
					r.fate = duplicate
				}
			}
		}
	}
	var (
		lines  [Recorded + 1][]string
		causes [Recorded + 1]string
	)
	for _, r := range b.replies {
		lines[r.fate], causes[r.fate] = append(lines[r.fate], fmt.Sprint(r.Line)), cmp.Or(causes[r.fate], r.cause)
	}
	notes := []string{fmt.Sprintf("recorded %d of %s in %s", len(lines[Recorded]), wording.Count(len(b.replies), "line"), b.Replies)}
	if b.answered.Calls > 0 {
		notes[0] += fmt.Sprintf(" (%d tokens in, %d out%s)", b.answered.Input, b.answered.Output, atBatchPrices(b.answered))
	}
	for fate, words := range slices.Backward(fateWords[:]) {
		if len(lines[fate]) == 0 {
			continue
		}
		note := fmt.Sprintf("%s (%s): %s", wording.Count(len(lines[fate]), "line"), wording.Some(lines[fate]), words)
		if causes[fate] != "" {
			note += fmt.Sprintf("; line %s: %s", lines[fate][0], wording.Clip(causes[fate], 300))
		}
		notes = append(notes, note)
	}
	return notes
}
