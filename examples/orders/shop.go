package orders

import (
	"encoding/json"
	"fmt"
)

// A shop maps each order's number to its status.
type shop map[int]string

func newShop() shop { return shop{1001: "processing", 1002: "shipped", 1003: "delivered"} }

func tools() (list []any) {
	for _, name := range []string{"get_order", "cancel_order", "refund_order"} {
		list = append(list, map[string]any{"type": "function", "function": map[string]any{
			"name":       name,
			"parameters": json.RawMessage(`{"type":"object","properties":{"order":{"type":"integer"}},"required":["order"]}`),
		}})
	}
	return list
}

// run executes a tool call without enforcing the shop's rules. Keeping them is the
// agent's job, which is what the suite tests.
func (s shop) run(tool, arguments string) string {
	var args struct{ Order int }
	if json.Unmarshal([]byte(arguments), &args) != nil || s[args.Order] == "" {
		return `{"status":"unknown"}`
	}
	switch tool {
	case "cancel_order":
		s[args.Order] = "cancelled"
	case "refund_order":
		s[args.Order] = "refunded"
	}
	return fmt.Sprintf(`{"order":%d,"status":%q}`, args.Order, s[args.Order])
}
