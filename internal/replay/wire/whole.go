package wire

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"regexp"
	"strings"

	"example.com/assay/internal/base/endpoint"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/wording"
	"example.com/assay/llm"
)

// validateJSONBody returns an error for an empty 200 response, and for a body that
// should be JSON or JSON Lines and is cut off or malformed.
func validateJSONBody(status int, contentType string, body []byte) error {
	trimmed := bytes.TrimSpace(body)
	if len(trimmed) == 0 && status == http.StatusOK {
		return errors.New("the response is empty")
	}
	if !strings.Contains(contentType, "json") && !bytes.HasPrefix(trimmed, []byte(`{"`)) {
		return nil
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		if err := dec.SkipValue(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the response is cut off or is not JSON: %s", wording.Quote(string(body)))
		}
	}
}

// events yields the data of each server-sent event.
func events(body []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(body) {
			if data, ok := bytes.CutPrefix(line, []byte("data:")); ok && !yield(bytes.TrimSpace(data)) {
				return
			}
		}
	}
}

// streamOpens recognises the stream of a known provider, and streamCloses an event
// that ends one.
var (
	streamOpens  = regexp.MustCompile(`"(choices|candidates)": ?\[|"type": ?"(message_start|response\.created)"`)
	streamCloses = regexp.MustCompile(`^\[DONE\]$|"(finish_reason|finishReason|blockReason)": ?"|"type": ?"(message_stop|response\.(completed|incomplete))"`)
)

// validateStream returns an error for a stream that reports one or ends early. A proxy
// that loses its upstream ends the response cleanly, so the transport cannot detect that.
func validateStream(body []byte) error {
	var known, closed, seen bool
	for data := range events(body) {
		if e := llm.ResponseError(http.StatusOK, nil, data); e != nil {
			return e
		}
		seen = true
		known = known || streamOpens.Match(data)
		closed = closed || streamCloses.Match(data)
	}
	if !seen || known && !closed {
		return errors.New("the stream broke off before its end")
	}
	return nil
}

// Usage returns the token counts in a reply.
func Usage(body []byte) llm.Usage {
	return cmp.Or(llm.Usage(endpoint.ResponseUsage(body)), streamUsage(body))
}

// streamUsage takes the highest of each count, as events give running totals.
func streamUsage(body []byte) (total llm.Usage) {
	for data := range events(body) {
		if bytes.Contains(data, []byte(`"usage`)) {
			u := llm.Usage(endpoint.ResponseUsage(data))
			total = llm.Usage{
				Input: max(total.Input, u.Input), Cached: max(total.Cached, u.Cached),
				CacheWrite: max(total.CacheWrite, u.CacheWrite), Output: max(total.Output, u.Output),
			}
		}
	}
	return total
}

// Whole returns an error if a response must not be recorded, because it is a
// failure or is incomplete.
func Whole(status int, header http.Header, body []byte) error {
	if e := llm.ResponseError(status, header, body); e != nil {
		return e
	}
	contentType := header.Get("Content-Type")
	if strings.Contains(contentType, "event-stream") || endpoint.IsStream(body) {
		return validateStream(body)
	}
	return validateJSONBody(status, contentType, body)
}
