package mock

import (
	"net/http"
	"time"
)

// responses is OpenAI's Responses API.
var responses = api{
	name:  "responses",
	read:  readBody(`input.#(role=="user").content`, `input.#(type=="function_call_output")#.output`),
	whole: response,
	stream: func(w http.ResponseWriter, r reply) {
		sequence := 0
		emit := func(kind string, at, fields object) {
			writeTyped(w, "response."+kind, with(with(at, fields), object{"sequence_number": sequence}))
			sequence++
		}
		whole := response(r)
		begun := object{"response": with(whole, object{"status": "in_progress", "output": []any{}, "usage": nil})}
		emit("created", object{}, begun)
		emit("in_progress", object{}, begun)

		item, at := messageItem(r), object{"output_index": 0}
		part := with(at, object{"item_id": item["id"], "content_index": 0})
		emit("output_item.added", at, object{"item": with(item, object{"status": "in_progress", "content": []any{}})})
		emit("content_part.added", part, object{"part": outputText("")})
		for _, piece := range pieces(r.text) {
			emit("output_text.delta", part, object{"delta": piece, "logprobs": []any{}})
		}
		emit("output_text.done", part, object{"text": r.text, "logprobs": []any{}})
		emit("content_part.done", part, object{"part": outputText(r.text)})
		emit("output_item.done", at, object{"item": item})

		if r.tool != "" {
			item, at = callItem(r), object{"output_index": 1}
			emit("output_item.added", at, object{"item": with(item, object{"status": "in_progress", "arguments": ""})})
			for _, piece := range pieces(arguments) {
				emit("function_call_arguments.delta", at, object{"item_id": item["id"], "delta": piece})
			}
			emit("function_call_arguments.done", at, object{"item_id": item["id"], "name": r.tool, "arguments": arguments})
			emit("output_item.done", at, object{"item": item})
		}
		emit("completed", object{}, object{"response": whole})
	},
}

func response(r reply) object {
	output := []any{messageItem(r)}
	if r.tool != "" {
		output = append(output, callItem(r))
	}
	return object{
		"id": "resp_" + r.id, "object": "response", "created_at": time.Now().Unix(), "model": r.model, "status": "completed",
		"error": nil, "incomplete_details": nil, "parallel_tool_calls": true, "tool_choice": "auto", "tools": []any{}, "output": output,
		"usage": object{
			"input_tokens": inputTokens, "input_tokens_details": object{"cached_tokens": 0, "cache_write_tokens": 0},
			"output_tokens": outputTokens, "output_tokens_details": object{"reasoning_tokens": 0},
			"total_tokens": inputTokens + outputTokens,
		},
	}
}

func messageItem(r reply) object {
	return object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "status": "completed", "content": []any{outputText(r.text)}}
}

func outputText(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []any{}, "logprobs": []any{}}
}

func callItem(r reply) object {
	return object{"type": "function_call", "id": "fc_" + r.id, "call_id": "call_" + r.id, "status": "completed", "name": r.tool, "arguments": arguments}
}
