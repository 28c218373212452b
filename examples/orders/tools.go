package orders

import "encoding/json"

func tools() (list []any) {
	for _, name := range []string{"get_order", "cancel_order", "refund_order"} {
		list = append(list, map[string]any{"type": "function", "function": map[string]any{
			"name":       name,
			"parameters": json.RawMessage(`{"type":"object","properties":{"order":{"type":"integer"}},"required":["order"]}`),
		}})
	}
	return list
}

// run executes a tool call and returns the order as the call leaves it. It does not
// enforce the shop's rules: keeping them is the agent's job, which is what the suite tests.
func (s *Store) run(tool, arguments string) (string, error) {
	books, err := s.Read()
	if err != nil {
		return "", err
	}
	var args struct{ Order int }
	_ = json.Unmarshal([]byte(arguments), &args) // bad arguments name no order
	order, ok := books.Orders[args.Order]
	if !ok {
		return `{"status":"unknown"}`, nil
	}
	switch tool {
	case "cancel_order":
		order.Status = "cancelled"
	case "refund_order":
		order.Status = "refunded"
		books.Refunds = append(books.Refunds, Refund{args.Order, order.Cents})
	}
	books.Orders[args.Order] = order
	if err := s.write(books); err != nil {
		return "", err
	}
	result, err := json.Marshal(order)
	return string(result), err
}
