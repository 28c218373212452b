package mock

import (
	"encoding/json"
	"net/http"
)

// messages is Anthropic's Messages API.
var messages = api{
	name:  "messages",
	read:  readBody(`messages.0.content`, `messages.#.content|@flatten|#(type=="tool_result")#.content`),
	whole: message,
	stream: func(w http.ResponseWriter, r reply) {
		block := func(index int, start object, kind, field, content string) {
			writeTyped(w, "content_block_start", object{"index": index, "content_block": start})
			for _, piece := range pieces(content) {
				writeTyped(w, "content_block_delta", object{"index": index, "delta": object{"type": kind, field: piece}})
			}
			writeTyped(w, "content_block_stop", object{"index": index})
		}
		whole := message(r)
		begun := object{"content": []any{}, "stop_reason": nil, "usage": object{"input_tokens": inputTokens, "output_tokens": 1}}
		writeTyped(w, "message_start", object{"message": with(whole, begun)})
		writeTyped(w, "ping", object{})
		block(0, object{"type": "text", "text": ""}, "text_delta", "text", r.text)
		if r.tool != "" {
			block(1, toolUse(r, "{}"), "input_json_delta", "partial_json", arguments)
		}
		writeTyped(w, "message_delta", object{"delta": object{"stop_reason": whole["stop_reason"], "stop_sequence": nil}, "usage": whole["usage"]})
		writeTyped(w, "message_stop", object{})
	},
}

func message(r reply) object {
	content := []any{object{"type": "text", "text": r.text}}
	if r.tool != "" {
		content = append(content, toolUse(r, arguments))
	}
	return object{
		"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": r.model, "content": content,
		"stop_reason": r.ending("end_turn", "tool_use"), "stop_sequence": nil,
		"usage": object{"input_tokens": inputTokens, "output_tokens": outputTokens},
	}
}

func toolUse(r reply, input string) object {
	return object{"type": "tool_use", "id": "toolu_" + r.id, "name": r.tool, "input": json.RawMessage(input)}
}
