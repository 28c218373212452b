package mock

import (
	"encoding/binary"
	"net/http"

	"google.golang.org/protobuf/encoding/protowire"
)

// generateOverGRPC is Gemini's GenerateContent over gRPC, cut down to one fixed reply.
func generateOverGRPC(request) (string, func(http.ResponseWriter)) {
	const text, parts, content, candidates = 2, 1, 1, 1 // field numbers, from the inside out
	message := []byte(preamble)
	for _, field := range []protowire.Number{text, parts, content, candidates} {
		message = protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), message)
	}
	return "gRPC", func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "application/grpc")
		send(w, append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...))
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
	}
}
