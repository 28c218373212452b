package mock

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

type object = map[string]any

// with returns a copy of an object with more fields.
func with(o, more object) object {
	o = maps.Clone(o)
	maps.Copy(o, more)
	return o
}

// pieces cuts text as a stream does, with no regard for words or for JSON.
func pieces(text string) (list []string) {
	for piece := range slices.Chunk([]rune(text), 5) {
		list = append(list, string(piece))
	}
	return list
}

// writeJSON compresses the body for a client that allows it, as the providers do.
func writeJSON(w http.ResponseWriter, r request, body any) {
	w.Header().Set("Content-Type", "application/json")
	if !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		send(w, encode(body))
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	zipped := gzip.NewWriter(w)
	defer zipped.Close()
	_, _ = zipped.Write(encode(body))
}

// writeEvent sends one server-sent event, from the format of its lines.
func writeEvent(w http.ResponseWriter, format string, args ...any) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	send(w, fmt.Appendf(nil, format, args...))
}

// writeTyped sends an event that has its type both as its name and in its data.
func writeTyped(w http.ResponseWriter, kind string, fields object) {
	writeEvent(w, "event: %s\ndata: %s\n\n", kind, encode(with(fields, object{"type": kind})))
}

// send writes at once. A client that has left is not the mock's concern.
func send(w http.ResponseWriter, data []byte) {
	_, _ = w.Write(data)
	_ = http.NewResponseController(w).Flush()
}

func encode(v any) []byte {
	data, err := json.Marshal(v)
	must(err)
	return data
}

// must panics on a mistake in the mock itself.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
