package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/wording"
	"example.com/assay/llm"
)

var errBrokeOff = errors.New("the stream broke off before its end")

// Whole returns an error if a response must not be recorded, because it is a
// failure or is incomplete. An AWS event stream must have been through [Unframe].
// toModel is false for other traffic, which may well fetch a web page.
func Whole(status int, header http.Header, body []byte, toModel bool) error {
	if e := llm.ResponseError(status, header, body); e != nil {
		return e
	}
	contentType := mediaType(header.Get("Content-Type"))
	switch trimmed := bytes.TrimSpace(body); {
	case endpoint.IsStream(body):
		return wholeStream(slices.Collect(serverSent(body)))
	case contentType == "text/event-stream" && !value(body).isValid(), contentType == framedType:
		return errBrokeOff
	case contentType == "text/html" && toModel && bytes.HasPrefix(trimmed, []byte("<")):
		return errors.New("the response is a web page, as a login or a gateway gives; check the base URL and the network")
	case len(trimmed) == 0 && status == http.StatusOK:
		return errors.New("the response is empty")
	case strings.Contains(contentType, "json"), bytes.HasPrefix(trimmed, []byte(`{"`)), bytes.HasPrefix(trimmed, []byte(`[{"`)):
		return wholeJSON(body)
	}
	return nil
}

// wholeStream returns an error for a stream that reports one or ends early. A proxy
// that loses its upstream ends the response cleanly, so the transport cannot detect that.
func wholeStream(events []event) error {
	for _, e := range events {
		if err := e.failure(); err != nil {
			return err
		}
	}
	if len(events) == 0 {
		return errBrokeOff
	}
	last, p := events[len(events)-1].data, protocolOf(slices.Values(events))
	isJSON := bytes.HasPrefix(last, []byte(`{"`)) || p != nil && last.kind() == '{'
	if isJSON && !last.isValid() || p != nil && !p.ended(events) {
		return errBrokeOff
	}
	return nil
}

// wholeJSON checks one JSON value or several, which may be the events of a stream.
func wholeJSON(body []byte) error {
	for c := value(body).cursor(); ; {
		if err := c.SkipValue(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("the response is cut off or is not JSON: %s", wording.Quote(string(body)))
		}
	}
	all := slices.Collect(events(body))
	switch p := protocolOf(slices.Values(all)); {
	case p != nil && (p.lines || len(all) > 1 || p == geminiStream && value(body).kind() == '['):
		return wholeStream(all)
	case len(all) == 1:
		if err := all[0].failure(); err != nil && (p != nil || hasStatus(all[0].data) || all[0].data.get("message") != nil) {
			return err
		}
	}
	return nil // other lists and lines are data, such as a batch's results, and may tell of errors
}

// hasStatus reports whether a reply is of the Interactions or the Responses API, where a status says if it failed.
func hasStatus(reply value) bool {
	object := reply.get("object").text()
	return object == "interaction" || object == "response"
}

// failure returns the error that an event reports, if any.
func (e event) failure() error {
	if e.name != errorEvent && !slices.ContainsFunc([]string{`error"`, `ERROR`, `failed"`, `cancelled"`, `TIMEOUT"`}, e.has) {
		return nil
	}
	for _, holder := range []value{e.data, e.data.get("response"), e.data.get("choices").first()} {
		if err := llm.ResponseError(http.StatusOK, nil, holder); err != nil {
			return err
		}
	}
	if e.name != errorEvent && !e.saysFailed() {
		return nil
	}
	return llm.ResponseError(http.StatusOK, nil, join(`{"error":`, []value{quote(wording.Clip("the reply failed: "+string(e.data), 2000))}, `}`))
}

// saysFailed reports whether an event's type, status or reason for ending is a failure.
func (e event) saysFailed() bool {
	typ := e.typ()
	if typ == "error" || typ == "response.failed" || typ == "response.error" {
		return true
	}
	if strings.HasPrefix(typ, "interaction.") || hasStatus(e.data) {
		status := e.data.get("status").text() + e.data.get("interaction", "status").text()
		return status == "failed" || status == "cancelled"
	}
	return slices.ContainsFunc([]value{e.data, e.data.get("delta"), e.data.get("choices").first()}, func(holder value) bool {
		reason := holder.get("finish_reason").text()
		return strings.EqualFold(reason, "error") || reason == "TIMEOUT"
	})
}
