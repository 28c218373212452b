package replay

// Mutants returns a tape, with its own file, for grading damaged copies of t's
// output. t must be closed. If the damage does not change a judge's request, the
// judge's reply in t is reused, as asking again would only add noise.
func (t *Tape) Mutants() *Tape {
	s := t.store
	return (&caseFile{store: s, folder: s.folder(mutantsSuffix), mode: s.Mode, id: t.id, formerID: t.formerID, Masks: t.Masks, original: t}).Trial(0)
}

// sameReply returns the reply that t's judge got to the same request, if any.
func (t *Tape) sameReply(want *call) *call {
	if t == nil || want.caller.InTalk {
		return nil
	}
	id := want.identity()
	id.trial = t.trial
	t.mu.Lock()
	defer t.mu.Unlock()
	if found := t.byID[id]; found != nil && found[0].used {
		return found[0]
	}
	return nil
}
