package traces

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"math/big"
	"strings"
)

// A record is one object of a file that belongs to a trace.
type record struct {
	*value
	shape shape
	// trace is empty for a log record that belongs to none.
	trace string
}

// A shape says how to read a record.
type shape byte

const (
	otelSpan      shape = iota // from OTLP, an SDK's dump, Jaeger or Zipkin
	logRecord                  // an event that was exported apart from its span
	observation                // Langfuse's span
	langfuseTrace              // Langfuse's record of the whole trace
	chatLog                    // one request to a model, and perhaps its reply
)

// identify returns v as a record, if it is one. Its members need not be parsed.
func identify(v *value, inherited string) (record, bool) {
	trace := traceOf(v, inherited)
	if isLogged(v) { // such a line may well have a trace's and a span's id too
		if r, ok := asChatLog(v, trace); ok {
			return r, true
		}
	}
	placed := trace != "" && v.get(startKeys...) != nil
	switch {
	case v.get("timeunixnano", "observedtimeunixnano", "severitynumber", "observedtimestamp") != nil && v.get("name") == nil:
		return record{v, logRecord, trace}, true
	case placed && v.get("type") != nil && v.get("id") != nil && v.get("spanid") == nil:
		return record{v, observation, trace}, true
	case placed && (v.get("spanid", "context", "spancontext", "context.spanid") != nil || v.get("id") != nil && v.get("duration") != nil):
		return record{v, otelSpan, trace}, true
	case v.get("id").isText() && v.get("timestamp") != nil && v.get("htmlpath", "projectid", "bookmarked") != nil && v.get("traceid") == nil:
		return record{v, langfuseTrace, v.get("id").text()}, true
	case v.get(requestKeys...) != nil:
		return asChatLog(v, trace)
	}
	return record{}, false
}

var startKeys = []string{"starttimeunixnano", "starttime", "starttimens", "timestamp"}

// traceOf returns the id of the trace that v names, or else inherited.
func traceOf(v *value, inherited string) string {
	id := v.get("traceid", "context.traceid")
	if context := v.get("context", "spancontext"); id == nil && context.isObject() {
		id = parse(context.raw).get("traceid")
	}
	return cmp.Or(hexID(id, 16), inherited)
}

// hexID returns an id of the given size in lower-case hex, whether it came as that, as base64
// or as an integer. Any other id is returned as it is. One of all zeros is no id.
func hexID(v *value, size int) string {
	id := v.text()
	if n, ok := new(big.Int), len(id) < 50 && !v.isText(); ok {
		if _, ok = n.SetString(id, 10); ok {
			id = n.Text(16)
		}
	}
	digits := strings.ToLower(strings.TrimPrefix(id, "0x"))
	if strings.Trim(digits, "0") == "" {
		return ""
	} else if len(digits) <= 2*size && len(digits) >= size-2 && strings.Trim(digits, "0123456789abcdef") == "" {
		return strings.Repeat("0", 2*size-len(digits)) + digits // Jaeger leaves out leading zeros
	}
	if data, err := base64.StdEncoding.DecodeString(id); err == nil && len(data) == size {
		return hexID(textValue(hex.EncodeToString(data)), size)
	}
	return id
}

// stepsOf interprets the records of one trace, which are not parsed yet. It holds one span's tree at a time.
func stepsOf(records []record) (steps []*step) {
	logs, seen := map[string][]event{}, map[[sha256.Size]byte]bool{}
	var logged []*span // stand-ins for the spans that log records name
	for _, r := range records {
		if r.shape != logRecord || seen[sha256.Sum256(r.raw)] {
			continue
		}
		seen[sha256.Sum256(r.raw)] = true
		v := parse(r.raw)
		id := hexID(v.get("spanid"), 8)
		if logs[id] == nil {
			logged = append(logged, &span{id: id, start: instant(v.get("timeunixnano", "observedtimeunixnano", "timestamp")), attributes: attributes{}})
		}
		logs[id] = append(logs[id], readEvent(v))
	}
	// A span can be there twice. Langfuse's download has each first without its content, so the larger is read.
	type copyOf struct{ at, size int }
	copies := map[string]copyOf{}
	for _, r := range records {
		if r.shape == logRecord {
			continue
		}
		s := r.step(logs)
		if earlier, ok := copies[s.id]; !ok || s.id == "" {
			copies[s.id], steps = copyOf{len(steps), len(r.raw)}, append(steps, s)
		} else if len(r.raw) > earlier.size {
			copies[s.id], steps[earlier.at] = copyOf{earlier.at, len(r.raw)}, s
		}
	}
	for _, s := range logged {
		if _, ok := copies[s.id]; !ok {
			s.events = logs[s.id]
			steps = append(steps, interpret(s))
		}
	}
	return steps
}

// step interprets r, with the events in logs that are its own.
func (r record) step(logs map[string][]event) *step {
	var s *span
	switch r.shape {
	case chatLog:
		return readChatLog(parse(r.raw))
	case observation:
		s = readObservation(parse(r.raw))
	case langfuseTrace:
		s = readLangfuseTrace(parse(r.raw))
	default:
		s = readSpan(parse(r.raw))
	}
	s.events = append(s.events, logs[s.id]...)
	return interpret(s)
}
