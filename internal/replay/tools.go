package replay

import (
	"cmp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/replay/wire"
)

// WatchTools returns a function that lists the tool calls in the replies that the app has
// received since. The list is nil, for unknown, unless some model spoke and every reply
// was understood.
//
// A judge's reply from format 1 was given without these calls, and showing them would
// make it miss. So such a case gets none, unless a check needs them.
func (t *Tape) WatchTools() (list func(needed bool) []eval.ToolCall) {
	var first int
	t.locked(func() { first = len(t.app.slots) })
	return func(needed bool) []eval.ToolCall {
		t.mu.Lock()
		defer t.mu.Unlock()
		calls := toolCalls(t.app.slots[first:])
		if len(calls) > 0 && !needed && t.judgedWithoutTools() {
			t.withheldTools = true
			return nil
		}
		return calls
	}
}

func (t *Tape) judgedWithoutTools() bool {
	if t.original != nil {
		t.original.mu.Lock()
		defer t.original.mu.Unlock()
		return t.original.judgedWithoutTools()
	}
	return t.file != nil && t.file.JudgedWithoutTools && t.mode.replays()
}

func toolCalls(slots []*slot) []eval.ToolCall {
	var spoken []*slot
	callsOf := map[*slot][]eval.ToolCall{}
	for _, s := range slots {
		if s.pending || !s.call.toModel || s.call.given().Location != "" {
			continue
		}
		calls, said, err := wire.ToolCalls(s.call.given().Body)
		if err != nil {
			return nil
		} else if said {
			spoken, callsOf[s] = append(spoken, s), calls
		}
	}
	if spoken == nil {
		return nil
	}
	all := []eval.ToolCall{}
	for _, s := range asRecorded(spoken) {
		all = append(all, callsOf[s]...)
	}
	return all
}

// asRecorded puts calls that were made at once in the order that they had when they were
// recorded, as on replay they arrive in any. For live calls, it notes that order.
func asRecorded(slots []*slot) []*slot {
	live := (&appCalls{slots: slots}).live()
	atOnce := slices.ContainsFunc(slots, func(s *slot) bool { return s.call.Order > 0 })
	for i := 1; i < len(live); i++ {
		atOnce = atOnce || live[i].asked.Before(live[i-1].ended)
	}
	if atOnce && len(live) > 0 {
		for i, s := range slots {
			s.call.Order = i + 1
		}
	}
	slices.SortStableFunc(slots, func(a, b *slot) int { return cmp.Compare(a.call.Order, b.call.Order) })
	return slots
}
