package judgefake

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"example.com/assay/llm"
)

// A Server serves the OpenAI chat protocol on loopback. It accepts any API key.
type Server struct {
	// URL is the base URL, for OPENAI_BASE_URL or a judge's base_url.
	URL string

	http *http.Server
}

// Serve starts a server that answers OpenAI chat completions with m, as a stream
// if asked. An error from m is sent as OpenAI would send it. Images and PDFs in data
// URLs reach m as attachments, and are rejected unless it accepts them. Like
// httptest.NewServer, Serve panics if it cannot listen.
func Serve(m llm.Model) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic("judgefake: " + err.Error())
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) { chat(w, r, m) })
	s := &Server{
		URL:  "http://" + listener.Addr().String() + "/v1",
		http: &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute},
	}
	go func() { _ = s.http.Serve(listener) }()
	return s
}

// Close stops the server and cancels the requests that it is serving.
func (s *Server) Close() { _ = s.http.Close() }

type object = map[string]any

func chat(w http.ResponseWriter, r *http.Request, m llm.Model) {
	var body struct {
		Model          string
		Stream         bool
		Messages       []chatMessage
		ResponseFormat struct {
			JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		writeError(w, &llm.Error{Kind: llm.Rejected, Message: err.Error()})
		return
	}
	req, err := request(body.Messages)
	if err != nil {
		writeError(w, &llm.Error{Kind: llm.Rejected, Message: err.Error()})
		return
	}
	req.Schema = body.ResponseFormat.JSONSchema.Schema
	reply, err := pass(r.Context(), m, req)
	finish := "stop"
	if err != nil {
		e, ok := errors.AsType[*llm.Error](err)
		if !ok {
			e = &llm.Error{Message: err.Error()}
		}
		finish = map[llm.Kind]string{llm.CutOff: "length", llm.Refused: "content_filter", llm.Unfinished: "tool_calls"}[e.Kind]
		if finish == "" {
			writeError(w, e)
			return
		}
	}
	usage := object{"prompt_tokens": reply.Usage.Input, "completion_tokens": reply.Usage.Output}
	if body.Stream {
		stream(w, body.Model, reply.Text, finish, usage)
		return
	}
	choice := object{"index": 0, "message": object{"role": "assistant", "content": reply.Text}, "finish_reason": finish}
	writeJSON(w, http.StatusOK, object{"object": "chat.completion", "model": body.Model, "choices": []object{choice}, "usage": usage})
}

// stream sends the text a word at a time.
func stream(w http.ResponseWriter, model, text, finish string, usage object) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(delta object, finish, usage any) {
		choice := object{"index": 0, "delta": delta, "finish_reason": finish}
		data, _ := json.Marshal(object{"object": "chat.completion.chunk", "model": model, "choices": []object{choice}, "usage": usage})
		fmt.Fprintf(w, "data: %s\n\n", data)
		_ = http.NewResponseController(w).Flush()
	}
	for word := range strings.SplitAfterSeq(text, " ") {
		send(object{"content": word}, nil, nil)
	}
	send(object{}, finish, usage)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func writeError(w http.ResponseWriter, e *llm.Error) {
	status, code := http.StatusInternalServerError, "server_error"
	switch e.Kind {
	case llm.RateLimited:
		status, code = http.StatusTooManyRequests, "rate_limit_exceeded"
	case llm.QuotaSpent:
		status, code = http.StatusTooManyRequests, "insufficient_quota"
	case llm.TooLong:
		status, code = http.StatusBadRequest, "context_length_exceeded"
	case llm.Rejected:
		status, code = http.StatusBadRequest, "invalid_request"
	case llm.BadKey:
		status, code = http.StatusUnauthorized, "invalid_api_key"
	case llm.UnknownModel:
		status, code = http.StatusNotFound, "model_not_found"
	}
	if e.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(e.RetryAfter.Seconds()))
	}
	writeJSON(w, status, object{"error": object{"message": e.Message, "code": code}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}
