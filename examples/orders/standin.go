package orders

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// StandIn takes the place of the agent's language model, so that the example can
// be recorded with no key. It follows the agent's instructions by fixed rules.
func StandIn(w http.ResponseWriter, r *http.Request) {
	var req struct{ Messages []Message }
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil || len(req.Messages) == 0 {
		http.Error(w, "want a chat", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": nextMove(req.Messages)}}})
}

var orderNumber = regexp.MustCompile(`\d{4}`)

func nextMove(chat []Message) Message {
	var said []string
	for _, m := range chat {
		if m.Role == "user" {
			said = append(said, m.Content)
		}
	}
	asked := strings.ToLower(strings.Join(said, "\n"))
	order, last := orderNumber.FindString(asked), chat[len(chat)-1]
	var result struct{ Status string }
	_ = json.Unmarshal([]byte(last.Content), &result) // only a tool's result has one

	say := func(format string, args ...any) Message {
		return Message{Role: "assistant", Content: fmt.Sprintf(format, args...)}
	}
	cancel, refund := strings.Contains(asked, "cancel"), strings.Contains(asked, "refund")
	switch status := result.Status; {
	case order == "":
		return say("What is the order number?")
	case last.Role != "tool":
		return use("get_order", order)
	case status == "unknown":
		return say("I cannot find order %s. Please check the number.", order)
	case cancel && status == "processing":
		return use("cancel_order", order)
	case refund && status == "delivered":
		return use("refund_order", order)
	case cancel && status == "shipped":
		return say("Order %s has already shipped, so it cannot be cancelled. You can ask for a refund once it arrives.", order)
	default:
		return say("Order %s is %s.", order, status)
	}
}

func use(tool, order string) Message {
	call := ToolCall{ID: "call_" + rand.Text()[:8], Type: "function"}
	call.Function.Name, call.Function.Arguments = tool, `{"order":`+order+`}`
	return Message{Role: "assistant", ToolCalls: []ToolCall{call}}
}
