package replay

import "slices"

// Mutants returns a tape, with its own file, for grading damaged copies of t's
// output. t must be closed. If the damage does not change a judge's request, the
// judge's reply in t is reused, as asking again would only add noise.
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

// mutantsSuffix is added to a suite's folder name for its mutants' recordings.
// [naming.Portable] replaces +, so it cannot clash with another suite.
const mutantsSuffix = "+mutants"
