package replay

import (
	"fmt"
	"slices"
	"time"

	"example.com/assay/internal/replay/cost"
)

// find returns the recording that answers want, or nil if a live call is needed.
// It skips a recording that is not usable.
func (t *Tape) find(want *call, x exchange) (*call, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.load(); t.err != nil {
		return nil, t.err
	}
	if found := t.original.sameReply(want); found != nil {
		return found, nil
	}
	if t.masking != Unmasked {
		want.hidden = nil // on replay, this request is built from masked text
	}
	found, why := t.match(want, x.usable)
	found = t.takeJudgment(want, found)
	if x.batch != nil {
		var err error
		if found, err = x.batch.settle(found); err != nil {
			t.plan(want)
			return nil, err
		}
	}
	switch {
	case found == nil && t.mode.Offline():
		t.plan(want)
		return nil, why()
	case found == nil && t.lent(want):
		t.rerun = true
		return nil, why()
	case found == nil && t.masking == ReplayedMasked:
		t.rerun = true // a live call would send masked text, and its reply would be recorded as the real one
		return nil, ErrMasked
	case found == nil:
		return nil, nil
	}
	found.caller, found.model, found.toModel = want.caller, want.model, want.toModel
	t.lastActive = time.Now()
	t.updateMasking(found)
	if !found.used {
		found.used = true
		account := want.caller.Account(&t.log.Usage)
		account.Replayed = account.Replayed.Plus(t.store.Live.Prices.Call(want.model, found.Usage))
	}
	return found, nil
}

// lookUp returns the file's call for want, or nil. t.mu must be held.
func (t *Tape) lookUp(want *call) *call {
	found := t.exact(want)
	if found == nil && !t.hostsClashed {
		found = t.borrow(want, t.use == forSetup) // under -count, each run starts its own mock
	}
	if found == nil {
		found = t.upgrade(want)
	}
	return found
}

// match returns the recording that answers want in this mode. If there is none,
// why builds the error for an offline mode to report.
func (t *Tape) match(want *call, usable func(*call) error) (_ *call, why func() error) {
	found := t.lookUp(want)
	if found != nil {
		found.restore(want.hidden)
	}
	switch {
	case found == nil:
		t.hostsClashed = t.hostsClashed || t.lent(want)
		return nil, func() error { return t.miss(want) }
	case !found.fresh && (!t.mode.replays() || t.reran && want.caller.InTalk && found.hidesText()):
		return nil, nil
	case found.Reply.Err != nil:
		return nil, func() error {
			return fmt.Errorf("a reply in %s cannot be read: %w; restore it from version control, or record the case again", t.name(), found.Reply.Err)
		}
	case t.redactedPartChanged(want, found):
		return nil, func() error {
			return fmt.Errorf("the %s's request has changed in text that redact masks, since %s was recorded; "+
				"if that text differs on every run, list it under normalize too", want.By, t.name())
		}
	}
	if err := usable(found); err != nil {
		return nil, func() error { return err }
	}
	return found, nil
}

// plan notes that c has no recording, and so would be a live call under [Update].
func (t *Tape) plan(c *call) {
	if t.missed = true; t.planned[c.identity()] {
		return
	}
	set(&t.planned, c.identity(), true)
	changed := slices.ContainsFunc(t.calls, func(old *call) bool { return old.By == c.By && old.Trial == c.Trial && old.stale() })
	t.log.Missed = append(t.log.Missed, cost.Planned{By: c.By, Model: c.model, Changed: changed, Input: c.estimatedInput()})
	t.noteWaiting(c)
}

func (c *call) estimatedInput() int { return len(c.request)/4 + c.attachedTokens }

// stale reports that c is in the file, and has not been asked for in this run.
func (c *call) stale() bool { return !c.used && !c.replaced }
