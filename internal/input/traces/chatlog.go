package traces

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
)

var (
	requestKeys  = []string{"request", "requestbody", "body", "req", "kwargs", "input"}
	responseKeys = []string{"response", "responsebody", "res", "output", "completion", "reply", "answer", "result"}
)

// isLogged reports whether v has a key that only a logged request has.
func isLogged(v *value) bool { return v.get("messages", "contents", "request", "requestbody") != nil }

// asChatLog returns v as a record, if it holds a request. trace is the id that it names, if any.
func asChatLog(v *value, trace string) (record, bool) {
	line := parse(v.raw)
	if loggedRequest(line) == nil {
		return record{}, false
	}
	if trace == "" {
		trace = loopOf(line)
	}
	if trace == "" { // a line's own id may be that of a conversation, or the same in every line
		trace = strings.TrimPrefix(loggedID(line)+"-"+text.Digest(v.text(), 8), "-")
	}
	return record{v, chatLog, trace}, true
}

// loggedRequest returns the body of the request in a line of a log, or nil if there is none.
func loggedRequest(line *value) *value {
	if line.get("messages", "contents").decoded().isList() || line.get("model") != nil && line.get("input") != nil && !line.get("input").isObject() {
		return line
	}
	for _, key := range append(requestKeys, "inputbodyjson") {
		if inner := line.get(key).decoded(); inner.isObject() {
			if request := loggedRequest(inner); request != nil {
				return request
			}
		}
	}
	return nil
}

// loggedResponse returns the body of the response in a line of a log, or nil.
func loggedResponse(line *value) *value {
	if line.get("choices", "candidates") != nil {
		return line
	}
	response := line.get(responseKeys...)
	if body := response.decoded().get("body", "outputbodyjson"); body != nil {
		return body
	}
	return response
}

func loggedID(line *value) string {
	return cmp.Or(line.get("requestid", "id", "customid"), loggedResponse(line).decoded().get("id", "responseid")).text()
}

// loopOf returns an id that the requests of one agent's loop share, or "" if the line calls no tool.
// Each of them repeats the conversation, so they all have the first call after the question.
func loopOf(line *value) string {
	asked, _ := requestMessages(loggedRequest(line))
	at := lastQuestion(asked)
	if at < 0 {
		return ""
	}
	replied, _ := responseMessages(loggedResponse(line))
	calls := slices.Concat(asked[at:], replied).ToolCalls()
	if len(calls) == 0 || len(calls[0].ID) < 12 { // a short id, such as call_1, is no mark of one run
		return ""
	}
	return text.Digest(calls[0].ID+"\x00"+asked[at].Text, 16)
}

// readChatLog reads a line of a log as a model call.
func readChatLog(line *value) *step {
	request, response := loggedRequest(line), loggedResponse(line)
	body := response.decoded()
	s := &step{role: modelCall, id: text.Digest(line.raw, 16), model: cmp.Or(body.get("model"), request.get("model"), line.get("model", "modelid")).text()}
	s.in, s.inErr = requestMessages(request)
	failure := cmp.Or(body.get("error"), line.get("error", "errorstr", "exception"))
	if s.failure = cmp.Or(failure.get("message"), failure).text(); s.failure == "false" {
		s.failure = ""
	}
	if s.failure == "" {
		s.out, s.outErr = responseMessages(response)
	}
	// A saved conversation ends with the answer.
	if last := len(s.in) - 1; response == nil && s.failure == "" && last >= 0 && s.in[last].Role == assistant {
		s.in, s.out = s.in[:last], eval.Transcript{s.in[last]}
	}
	s.tokens = cmp.Or(tokensIn(body.get("usage", "usagemetadata")), tokensIn(line.get("usage")), tokensIn(line))
	s.usd = line.get("responsecost", "costusd", "cost").number()
	s.start, s.end = instant(line.get("starttime", "timestamp", "time", "createdat", "created")), instant(line.get("endtime"))
	if ms := line.get("latencyms", "durationms", "elapsedms", "responsetimems").number(); ms > 0 {
		s.end = s.start + int64(min(ms, 1e12)*1e6)
	}
	return s
}
