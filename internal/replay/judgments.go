package replay

import (
	"bytes"
	"sync"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/golden"
)

// Judgments holds the judge's replies in a suite's variants, so that an answer that two
// share is judged once. Asking again would cost more, and let the judge's noise pass
// for a difference between them. Its zero value is ready to use.
type Judgments struct {
	mu      sync.Mutex
	replies map[judgmentKey]judgment
}

// add keeps v, unless key has a judgment already.
func (j *Judgments) add(key judgmentKey, v judgment) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, ok := j.replies[key]; !ok {
		set(&j.replies, key, v)
	}
}

func (j *Judgments) get(key judgmentKey) (judgment, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	v, ok := j.replies[key]
	return v, ok
}

type judgmentKey struct {
	caseID, checksum string
	identity
}

type judgment struct {
	reply    golden.Reply
	original *golden.Reply
	outcome  golden.Outcome
}

// judgmentKey returns the key of a judge's call, and whether such calls are shared. A replay
// shares none, so that no variant depends on which others ran.
func (t *Tape) judgmentKey(c *call) (judgmentKey, bool) {
	shared := t.store.Judgments != nil && c.caller == cost.Judge && t.original == nil && t.mode != Replay
	return judgmentKey{caseID: t.id, checksum: c.Checksum, identity: c.identity()}, shared
}

// shareJudgment offers served, which answered want, to the variants that follow.
func (t *Tape) shareJudgment(want, served *call) {
	if key, shared := t.judgmentKey(want); shared {
		t.store.Judgments.add(key, judgment{served.Reply, served.original, served.Outcome})
	}
}

// takeJudgment returns want, with the reply that an earlier variant got and added to this one's
// file, or else own, which is this one's recording or nil. A run that records replaces an own reply
// that differs, as it does after the variants were recorded apart. t.mu must be held.
func (t *Tape) takeJudgment(want, own *call) *call {
	key, shared := t.judgmentKey(want)
	if !shared || own != nil && !t.mode.Records() {
		return own
	}
	v, ok := t.store.Judgments.get(key)
	if !ok || own != nil && bytes.Equal(own.Reply.Body, v.reply.Body) {
		return own
	}
	want.Reply, want.original, want.Outcome = v.reply, v.original, v.outcome
	t.keep(want)
	want.used = false // so that it is counted as replayed, as this run made no call
	return want
}
