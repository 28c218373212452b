package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/llm"
)

// A batchClient is a model whose calls can go in a batch. The client for openai: is one.
type batchClient interface {
	// BatchRequest returns what a live call would send, or an error if that cannot go in a batch.
	BatchRequest(llm.Request) (url string, body []byte, err error)
	// BatchReply reads a response as a live call would.
	BatchReply(status int, body []byte) (llm.Reply, error)
}

// A batchable is a call of the judge, in a run that has a batch. Its methods need tape.mu.
type batchable struct {
	*question
	*batch.Batch
	id string
}

// batchable returns nil if the call has nothing to do with a batch.
func (q *question) batchable() *batchable {
	t, c := q.tape, q.call
	if q.by != cost.Judge || t.store.Batch == nil {
		return nil
	}
	// Cases that ask the same share a reply, but votes and trials are meant to be drawn apart.
	identity := fmt.Appendf(nil, "%s %d %d", c.request, t.trial, c.Sample)
	same := func(s string) string { return s }
	if whole, _ := q.key(q.first, keyText{same, same}, ""); !bytes.Equal(whole, c.request) {
		// The key leaves something out, in which other cases may differ.
		identity = fmt.Appendf(identity, " %s %s", c.Checksum, t.name())
	}
	return &batchable{q, t.store.Batch, batch.ID(identity)}
}

// settle is given the call's recording, or nil. It returns what answers the call, or why
// nothing does. With neither, the call is missed or made as if there were no batch.
func (b *batchable) settle(found *call) (*call, error) {
	if found != nil {
		for _, r := range b.RepliesTo(b.id) {
			b.Settle(r, batch.Unneeded, cost.Tally{}, "")
		}
		return found, nil
	}
	client, obstacle := b.client()
	var failure error
	if obstacle == nil {
		if found, failure = b.takeReply(client); found != nil {
			return found, nil
		}
	}
	if b.Requests == "" && !b.tape.mode.Offline() {
		return nil, nil
	} else if b.Requests == "" {
		return nil, failure
	}
	if b.call.givenUp {
		return nil, failure
	}
	if obstacle == nil {
		obstacle = b.addRequest(client)
	}
	if obstacle != nil {
		b.call.leftOut = obstacle.Error() + "; record that with --update and no --requests"
		return nil, fmt.Errorf("the judge's request is not recorded, and cannot go in a batch, as %w", obstacle)
	}
	b.call.inBatch = true
	return nil, cmp.Or(failure, errors.New("the judge's request is not recorded; it is in the batch"))
}

func (b *batchable) client() (batchClient, error) {
	client, ok := b.live.(batchClient)
	switch {
	case !ok:
		return nil, fmt.Errorf("%s is not called through openai:, whose form a batch has", b.cfg.Name())
	case b.tape.masking != Unmasked:
		return nil, errors.New("the app's recording is partly masked, so a later run cannot repeat what the judge must see")
	}
	return client, nil
}

// takeReply records the first usable reply to the call. If there are only others, it says why the last was no use,
// and gives up on the call once the judge has had as many tries as a live call allows.
func (b *batchable) takeReply(client batchClient) (_ *call, failure error) {
	t, c, tries := b.tape, b.call, 0
	for _, r := range b.RepliesTo(b.id) {
		status, body, err := b.Response(r)
		if err != nil {
			return nil, err
		}
		got, err := client.BatchReply(status, body)
		fate, paid := batch.Unusable, t.store.Live.Prices.Call(c.model, got.Usage)
		if err != nil {
			fate = batch.Failed
		}
		if e, ok := errors.AsType[*llm.Error](err); err == nil || ok && slices.Contains([]llm.Kind{llm.CutOff, llm.Refused, llm.Unfinished}, e.Kind) {
			tries++ // an outage or an expired batch is no try
		}
		if err = b.receive(got, err); err == nil {
			b.Settle(r, batch.Recorded, paid, "")
			t.keep(c)
			c.used = false // so that it is counted as replayed, as this run made no call
			return c, nil
		}
		b.Settle(r, fate, paid, t.Masks.Text(err.Error()))
		failure = fmt.Errorf("%s:%d: %w", b.Replies, r.Line, err)
	}
	c.givenUp = tries > t.store.Live.Retries()
	return nil, failure
}

func (b *batchable) addRequest(client batchClient) error {
	url, body, err := client.BatchRequest(b.next)
	if err != nil {
		return err
	}
	if b.holdsSecret(string(body)) {
		return errors.New("the request holds a secret, which no file may")
	}
	estimate := b.tape.store.Live.Prices.Call(b.call.model, llm.Usage{Input: b.call.estimatedInput()})
	return b.Add(batch.Request{ID: b.id, URL: url, Body: body, Estimate: estimate, Redacted: b.call.Checksum != ""})
}

// holdsSecret looks at the texts as well as the body, where JSON may have escaped a secret.
func (b *batchable) holdsSecret(body string) bool {
	holds := func(s string) bool { return b.tape.Masks.Secrets.Scrub(s) != s }
	return holds(body) || holds(b.next.System) || slices.ContainsFunc(b.next.Messages, func(m llm.Message) bool { return holds(m.Content) })
}

// noteWaiting counts a call with no recording, in a run that writes requests. t.mu must be held.
func (t *Tape) noteWaiting(c *call) {
	if b := t.store.Batch; b == nil || b.Requests == "" || c.givenUp {
		return
	}
	why := ""
	if c.inBatch {
		set(&t.awaitJudge, c.Trial, true)
	} else {
		why = cmp.Or(c.leftOut, "a batch is only for the judge's verdicts; add --update to record the app, the simulated user and embeddings")
	}
	t.store.summarise(func(s *Summary) { add(&s.waiting, why, 1) })
}

// waitingProblems keeps a suite from passing while a call is missing, even one that would not decide a case.
func waitingProblems(waiting map[string]int) (problems []string) {
	for _, why := range text.SortedKeys(waiting) {
		if calls := wording.Count(waiting[why], "call"); why == "" {
			problems = append(problems, "the batch has yet to answer "+calls+" of the judge")
		} else {
			problems = append(problems, fmt.Sprintf("%s cannot go in the batch, as %s", calls, why))
		}
	}
	return problems
}

// CloseBatch writes the batch's requests, and sums up both of its files. Call it once every suite has ended.
func (s *Shared) CloseBatch() (summary Summary) {
	if s.Batch == nil {
		return summary
	}
	notes, err := s.Batch.Close()
	if summary.Notes = notes; err != nil {
		summary.Problems = []string{err.Error()}
	}
	return summary
}
