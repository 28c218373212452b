package replay

import (
	"slices"

	"example.com/assay/internal/replay/golden"
)

// dropStale marks the calls that the file need not keep, and reports whether there
// were any. They were paid for, so an update drops only those that it has replaced.
func (t *Tape) dropStale(prune bool) (dropped bool) {
	if !prune && (t.awaitJudge == nil || t.store.KeepStale) || t.sharedWithOthers() {
		return false
	}
	confirmed := t.mode == Refresh && !t.servedBefore()
	if !confirmed && t.hasAppCalls() && !t.appCalled() {
		return false // the judge has graded an answer that the app may not give again
	}
	type group struct {
		by    string
		trial int
	}
	stale, added := map[group][]*call{}, map[group][]*call{}
	for _, c := range t.calls {
		if g := (group{c.By, c.Trial}); c.stale() {
			stale[g] = append(stale[g], c)
		} else if c.added && !c.replaced {
			added[g] = append(added[g], c)
		}
	}
	for g, calls := range stale {
		// A trial that waits for a batch has ended its talk, and no later run will know what that replaced.
		if endedTalk := t.awaitJudge[g.trial] && added[g] != nil && added[g][0].caller != nil && added[g][0].caller.InTalk; !prune && !endedTalk {
			continue
		}
		if !confirmed && !t.file.Mended && g.by != verdicts {
			calls = t.replacedBy(added[g], calls)
		}
		for _, c := range calls {
			c.replaced, dropped = true, true
		}
		if len(calls) > 0 && g.by != verdicts {
			t.store.summarise(func(s *Summary) { add(&s.Dropped, golden.Name(t.id), len(calls)) })
		}
	}
	return dropped
}

// replacedBy returns those of one caller's stale calls whose place the added ones have taken.
func (t *Tape) replacedBy(added, stale []*call) (replaced []*call) {
	if len(added) >= len(stale) {
		return stale
	}
	request := func(c *call) []byte { return t.file.Request(c.Call).JSON() }
	for _, c := range added {
		if len(stale) == 0 {
			break
		}
		now := request(c)
		old := t.nearest(now, t.alike(now, stale))
		if old == nil {
			continue
		}
		// The later steps of a conversation go with the one that they follow from.
		was := request(old)
		stale = slices.DeleteFunc(stale, func(other *call) bool {
			gone := other == old || c.caller.InTalk && other.Key != old.Key && shared(was, request(other)) == len(was)
			if gone {
				replaced = append(replaced, other)
			}
			return gone
		})
	}
	return replaced
}
