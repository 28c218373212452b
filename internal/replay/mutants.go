package replay

import "slices"

// Mutants returns a tape with a file of its own, for damaged copies of t's output.
// t must be closed. If the judge cannot see the damage, its request is the same as
// in t, and it gets the same reply: a second opinion would only be noise.
func (t *Tape) Mutants() *Tape {
	return (&caseFile{store: t.store, dir: t.dir + mutantsSuffix, id: t.id, Masks: t.Masks, original: t}).Trial(0)
}

// sameReply returns the reply that t's judge got to the same request, if any.
func (t *Tape) sameReply(want *call) *call {
	if t == nil || want.caller.UnderTest {
		return nil
	}
	key := want.key()
	key.Trial = t.trial
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.calls, key.sameKey); i >= 0 && t.calls[i].used {
		return t.calls[i]
	}
	return nil
}

// mutantsSuffix makes the name of a folder that no suite can have.
const mutantsSuffix = "+mutants"
