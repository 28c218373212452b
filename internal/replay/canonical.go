package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// linesKey marks a multi-line string in a JSON body, which is stored as {"$lines":
// [...]} so that it diffs well.
const linesKey = "$lines"

// canonical rewrites a JSON body so that key order and tool call ids do not affect
// matching. under is the nearest key above n.
func (k keyText) canonical(n *strict.Node, under string, ids map[string]string) {
	switch n.Kind {
	case strict.Number:
		if masked := k.mask(n.Value); masked != n.Value {
			n.Kind, n.Value = strict.Text, masked
		}
	case strict.Text:
		if n.Value = k.of(n.Value); strings.Contains(n.Value, "\n") {
			list := strict.Node{Kind: strict.List, Key: linesKey, Items: make([]strict.Node, 0, strings.Count(n.Value, "\n")+1)}
			for line := range strings.SplitSeq(n.Value, "\n") {
				list.Items = append(list.Items, strict.Node{Kind: strict.Text, Value: line})
			}
			n.Kind, n.Items = strict.Map, []strict.Node{list}
		}
	case strict.List:
		for i := range n.Items {
			k.canonical(&n.Items[i], under, ids)
		}
	case strict.Map:
		k.sortKeys(n)
		inCall := isToolCall(n, under)
		for i := range n.Items {
			switch item := &n.Items[i]; {
			case ids != nil && item.Kind == strict.Text && (callIDKeys[item.Key] || inCall && item.Key == "id"):
				ids[item.Value] = cmp.Or(ids[item.Value], fmt.Sprintf("call %d", len(ids)+1))
				item.Value = ids[item.Value]
			case inCall: // inside a tool's arguments or result, a call_id is the user's own data
				k.canonical(item, item.Key, nil)
			default:
				k.canonical(item, item.Key, ids)
			}
		}
	}
}

func (k keyText) sortKeys(n *strict.Node) {
	for i := range n.Items {
		n.Items[i].Key = k.mask(n.Items[i].Key)
	}
	slices.SortStableFunc(n.Items, func(a, b strict.Node) int { return cmp.Compare(a.Key, b.Key) })
}

var callIDKeys = map[string]bool{"tool_call_id": true, "tool_use_id": true, "call_id": true}

func isToolCall(n *strict.Node, under string) bool {
	if kind := n.Get("type"); kind != nil && (kind.Value == "tool_use" || kind.Value == "function_call") {
		return true
	}
	return slices.Contains([]string{"tool_calls", "functionCall", "functionResponse", "function_call", "function_response"}, under)
}
