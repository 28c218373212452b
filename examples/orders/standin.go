package orders

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// StandIn takes the place of the agent's language model, so that the example can
// be recorded with no key. It is no model: it follows the agent's instructions by fixed rules.
func StandIn(w http.ResponseWriter, r *http.Request) {
	var req struct{ Messages []Message }
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil || len(req.Messages) == 0 {
		http.Error(w, "want a chat", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": nextMove(req.Messages)}}})
}

var (
	orderNumber = regexp.MustCompile(`\d{4}`)
	wishes      = regexp.MustCompile(`cancel|refund|where`)
)

const (
	askForNumber = "What is the order number?"
	refundDays   = 30
)

func nextMove(chat []Message) Message {
	var wish, number, lastSaid string // the latest of each
	for _, m := range chat {
		switch m.Role {
		case "user":
			wish = cmp.Or(wishes.FindString(strings.ToLower(m.Content)), wish)
			number = cmp.Or(orderNumber.FindString(m.Content), number)
		case "assistant":
			lastSaid = m.Content
		}
	}
	last, proposed := chat[len(chat)-1], strings.HasPrefix(lastSaid, "Shall I")
	switch {
	case last.Role == "tool":
		var order Order
		_ = json.Unmarshal([]byte(last.Content), &order) // the tools return nothing else
		return afterTool(chat[len(chat)-2].ToolCalls[0].Function.Name, wish, number, order)
	case number == "" && lastSaid == askForNumber:
		return say("I can do nothing without the order number. It is on your receipt.")
	case number == "":
		return say(askForNumber)
	case proposed && strings.HasPrefix(last.Content, "Yes"):
		return use(wish+"_order", number)
	case proposed && !orderNumber.MatchString(last.Content):
		return say("Order %s is unchanged.", number)
	}
	return use("get_order", number)
}

func afterTool(tool, wish, number string, order Order) Message {
	cancel, refund := tool == "get_order" && wish == "cancel", tool == "get_order" && wish == "refund"
	switch status := order.Status; {
	case status == "unknown":
		return say("I cannot find order %s. What is the number on your receipt?", number)
	case refund && status == "delivered" && order.DaysHeld > refundDays:
		return say("Order %s cannot be refunded, as it arrived over %d days ago.", number, refundDays)
	case cancel && status == "processing", refund && status == "delivered":
		return say("Shall I %s order %s, the %s?", wish, number, order.Item)
	case cancel && status == "shipped":
		return say("Order %s cannot be cancelled, as it has already shipped. You can ask for a refund once it arrives.", number)
	case cancel && status == "delivered":
		return say("Order %s cannot be cancelled, as it has already arrived.", number)
	case refund && (status == "processing" || status == "shipped"):
		return say("Order %s cannot be refunded until it arrives.", number)
	case cancel, refund:
		return say("Order %s is already %s.", number, status)
	}
	return say("Order %s is %s.", number, order.Status)
}

func say(format string, args ...any) Message {
	return Message{Role: "assistant", Content: fmt.Sprintf(format, args...)}
}

func use(tool, number string) Message {
	call := ToolCall{ID: "call_" + rand.Text()[:8], Type: "function"}
	call.Function.Name, call.Function.Arguments = tool, `{"order":`+number+`}`
	return Message{Role: "assistant", ToolCalls: []ToolCall{call}}
}
