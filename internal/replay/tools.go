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
	return t.file != nil && t.file.JudgedWithoutTools && t.store.Mode.replays()
}

func toolCalls(slots []*slot) (calls []eval.ToolCall) {
	// Calls that were made at once arrive in any order, which a judge's request must not depend on.
	if slices.ContainsFunc(slots, func(s *slot) bool { return s.call.OverlapMS > 0 }) {
		slots = slices.SortedFunc(slices.Values(slots), func(a, b *slot) int {
			return cmp.Or(cmp.Compare(a.call.size, b.call.size), cmp.Compare(a.call.Key, b.call.Key), cmp.Compare(a.call.Sample, b.call.Sample))
		})
	}
	for _, s := range slots {
		reply := s.call.given()
		if !s.call.toModel || reply.Location != "" {
			continue
		}
		more, said, err := wire.ToolCalls(reply.Body)
		if err != nil {
			return nil
		}
		if said && calls == nil {
			calls = []eval.ToolCall{}
		}
		calls = append(calls, more...)
	}
	return calls
}
