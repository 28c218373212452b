package mock

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"net/http"
	"strings"
)

// converse is Bedrock's Converse and ConverseStream.
var converse = api{
	name: "converse",
	read: func(r request) prompt {
		results := r.body.Get(`messages.#.content|@flatten|#.toolResult.content.0.text`).Array()
		return prompt{r.PathValue("model"), r.body.Get("messages.0.content"), results, strings.HasSuffix(r.URL.Path, "-stream")}
	},
	whole: func(r reply) object {
		content := []any{object{"text": r.text}}
		if r.tool != "" {
			content = append(content, object{"toolUse": with(converseCall(r), object{"input": json.RawMessage(arguments)})})
		}
		return with(converseMetadata, object{
			"output": object{"message": object{"role": "assistant", "content": content}}, "stopReason": r.ending("end_turn", "tool_use"),
		})
	},
	stream: func(w http.ResponseWriter, r reply) {
		writeFrame(w, "messageStart", object{"role": "assistant"})
		for _, piece := range pieces(r.text) {
			writeFrame(w, "contentBlockDelta", object{"contentBlockIndex": 0, "delta": object{"text": piece}})
		}
		writeFrame(w, "contentBlockStop", object{"contentBlockIndex": 0})
		if r.tool != "" {
			writeFrame(w, "contentBlockStart", object{"contentBlockIndex": 1, "start": object{"toolUse": converseCall(r)}})
			for _, piece := range pieces(arguments) {
				writeFrame(w, "contentBlockDelta", object{"contentBlockIndex": 1, "delta": object{"toolUse": object{"input": piece}}})
			}
			writeFrame(w, "contentBlockStop", object{"contentBlockIndex": 1})
		}
		writeFrame(w, "messageStop", object{"stopReason": r.ending("end_turn", "tool_use")})
		writeFrame(w, "metadata", converseMetadata)
	},
}

var converseMetadata = object{
	"usage":   object{"inputTokens": inputTokens, "outputTokens": outputTokens, "totalTokens": inputTokens + outputTokens},
	"metrics": object{"latencyMs": 1},
}

func converseCall(r reply) object { return object{"toolUseId": "tooluse_" + r.id, "name": r.tool} }

// writeFrame sends one event in AWS's binary framing: two lengths, a checksum, headers, the payload and a checksum.
func writeFrame(w http.ResponseWriter, kind string, event object) {
	const overhead, stringType = 16, 7
	order := binary.BigEndian
	var headers []byte
	for _, h := range [][2]string{{":event-type", kind}, {":content-type", "application/json"}, {":message-type", "event"}} {
		headers = append(append(headers, byte(len(h[0]))), h[0]...)
		headers = append(order.AppendUint16(append(headers, stringType), uint16(len(h[1]))), h[1]...)
	}
	payload := encode(event)
	frame := order.AppendUint32(nil, uint32(overhead+len(headers)+len(payload)))
	frame = order.AppendUint32(frame, uint32(len(headers)))
	frame = order.AppendUint32(frame, crc32.ChecksumIEEE(frame))
	frame = append(append(frame, headers...), payload...)
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	send(w, order.AppendUint32(frame, crc32.ChecksumIEEE(frame)))
}
