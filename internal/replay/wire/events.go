package wire

import (
	"bytes"
	"iter"
	"slices"

	"example.com/assay/internal/base/endpoint"
)

// An event is a server-sent event, a line of JSON Lines, or an item of Gemini's streamed list.
type event struct {
	name string // only a server-sent event has one
	data value
}

// events yields the events of a reply. A reply that is one JSON object is one event.
func events(body []byte) iter.Seq[event] {
	if endpoint.IsStream(body) {
		return serverSent(body)
	}
	return func(yield func(event) bool) {
		c, isList := value(body).enter('[')
		if !isList {
			c = value(body).cursor()
		}
		for data := c.next(); data != nil && yield(event{data: data}); {
			data = c.next()
		}
	}
}

func serverSent(body []byte) iter.Seq[event] {
	return func(yield func(event) bool) {
		var e event
		flush := func() bool {
			ready := e
			e = event{}
			return len(ready.data) == 0 && ready.name != errorEvent || yield(ready)
		}
		for line := range bytes.Lines(bytes.TrimPrefix(body, []byte("\uFEFF"))) {
			field, rest, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":"))
			rest = bytes.TrimSpace(rest)
			// Some servers leave out the blank line between events.
			ends := len(field)+len(rest) == 0 || e.data != nil && (string(field) == "event" || string(field) == "data" && e.data.isValid())
			if ends && !flush() {
				return
			}
			switch {
			case string(field) == "event":
				e.name = string(rest)
			case string(field) == "data" && e.data == nil:
				e.data = slices.Clip(rest)
			case string(field) == "data":
				e.data = append(append(e.data, '\n'), rest...)
			}
		}
		flush()
	}
}

// errorEvent names an event that reports a failure.
const errorEvent = "error"

// typ returns the type that an event's data gives itself.
func (e event) typ() string {
	for key, v := range e.data.heads() {
		if key == "type" || key == "event_type" {
			return v.text()
		}
	}
	return ""
}

func (e event) has(text string) bool { return bytes.Contains(e.data, []byte(text)) }
