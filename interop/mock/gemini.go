package mock

import (
	"encoding/json"
	"net/http"
	"strings"
)

// generateContent is Gemini's API of that name. A call comes whole even in a stream, and has no id.
var generateContent = api{
	name: "generateContent",
	read: func(r request) prompt {
		model, method, _ := strings.Cut(r.PathValue("call"), ":")
		results := r.body.Get(`contents.#.parts|@flatten|#.functionResponse.response`).Array()
		return prompt{model, r.body.Get("contents.0.parts"), results, method == "streamGenerateContent"}
	},
	whole: func(r reply) object { return lastCandidate(r, r.text) },
	stream: func(w http.ResponseWriter, r reply) {
		for _, piece := range pieces(r.text) {
			writeEvent(w, "data: %s\r\n\r\n", encode(candidate(r, object{}, object{"text": piece})))
		}
		writeEvent(w, "data: %s\r\n\r\n", encode(lastCandidate(r, "")))
	},
}

// interactions is Gemini's Interactions API, which has only the scripted model.
var interactions = api{
	name: "interactions",
	read: readBody(`input.0.content`, `input.#(type=="function_result")#.result`),
}

func candidate(r reply, fields object, parts ...object) object {
	return object{
		"responseId": r.id, "modelVersion": r.model,
		"candidates":    []any{with(fields, object{"index": 0, "content": object{"role": "model", "parts": parts}})},
		"usageMetadata": object{"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens, "totalTokenCount": inputTokens + outputTokens},
	}
}

// lastCandidate ends a reply, with what is left of its text.
func lastCandidate(r reply, text string) object {
	var parts []object
	if text != "" || r.tool == "" {
		parts = append(parts, object{"text": text})
	}
	if r.tool != "" {
		parts = append(parts, object{"functionCall": object{"name": r.tool, "args": json.RawMessage(arguments)}, "thoughtSignature": []byte(r.id)})
	}
	return candidate(r, object{"finishReason": "STOP"}, parts...)
}
