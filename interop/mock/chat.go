package mock

import (
	"net/http"
	"time"
)

// chat is OpenAI's Chat Completions, which Azure and gateways serve too.
var chat = api{
	name: "chat",
	read: readBody(`messages.#(role=="user").content`, `messages.#(role=="tool")#.content`),
	whole: func(r reply) object {
		message := object{"role": "assistant", "content": r.text, "refusal": nil, "annotations": []any{}}
		if r.tool != "" {
			message["tool_calls"] = []any{chatCall(r, arguments)}
		}
		choice := object{"index": 0, "message": message, "logprobs": nil, "finish_reason": r.ending("stop", "tool_calls")}
		return with(completion(r, "chat.completion"), object{"choices": []any{choice}, "usage": chatUsage})
	},
	stream: func(w http.ResponseWriter, r reply) {
		chunk := completion(r, "chat.completion.chunk")
		emit := func(delta object, ending any) {
			choice := object{"index": 0, "delta": delta, "logprobs": nil, "finish_reason": ending}
			writeEvent(w, "data: %s\n\n", encode(with(chunk, object{"choices": []any{choice}})))
		}
		emitCall := func(call object) { emit(object{"tool_calls": []any{with(call, object{"index": 0})}}, nil) }

		emit(object{"role": "assistant", "content": "", "refusal": nil}, nil)
		for _, piece := range pieces(r.text) {
			emit(object{"content": piece}, nil)
		}
		if r.tool != "" {
			emitCall(chatCall(r, ""))
			for _, piece := range pieces(arguments) {
				emitCall(object{"function": object{"arguments": piece}})
			}
		}
		emit(object{}, r.ending("stop", "tool_calls"))
		writeEvent(w, "data: %s\n\n", encode(with(chunk, object{"choices": []any{}, "usage": chatUsage})))
		writeEvent(w, "data: [DONE]\n\n")
	},
}

var chatUsage = object{"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": inputTokens + outputTokens}

func completion(r reply, kind string) object {
	return object{"id": "chatcmpl-" + r.id, "object": kind, "created": time.Now().Unix(), "model": r.model}
}

func chatCall(r reply, args string) object {
	return object{"id": "call_" + r.id, "type": "function", "function": object{"name": r.tool, "arguments": args}}
}
