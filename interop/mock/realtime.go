package mock

import (
	"net/http"

	"github.com/coder/websocket"
)

// realtime is OpenAI's Realtime API, cut down to one event each way on a websocket.
func realtime(r request) (string, func(http.ResponseWriter)) {
	return "websocket", func(w http.ResponseWriter) {
		conn, err := websocket.Accept(w, r.Request, nil)
		if err != nil {
			return // Accept has answered
		}
		defer conn.Close(websocket.StatusNormalClosure, "")
		if _, _, err := conn.Read(r.Context()); err == nil {
			_ = conn.Write(r.Context(), websocket.MessageText, encode(object{"type": "response.output_text.done", "text": preamble}))
		}
	}
}
