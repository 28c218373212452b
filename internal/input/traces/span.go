package traces

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A span is a record in one form, whichever file it came from.
type span struct {
	id, parent, name string
	start, end       int64 // in nanoseconds
	attributes       attributes
	events           []event
	// failure is empty unless the span failed.
	failure string
}

// An event is a span's event, or a log record.
type event struct {
	name       string
	attributes attributes
	body       *value
}

// readSpan reads a span of OTLP, an SDK's dump, Jaeger or Zipkin.
func readSpan(v *value) *span {
	s := &span{
		id:         hexID(cmp.Or(v.get("spanid", "context.spanid"), v.get("context", "spancontext").get("spanid"), v.get("id")), 8),
		parent:     hexID(cmp.Or(v.get("parentspanid", "parentid"), v.get("parent", "parentspancontext").get("spanid")), 8),
		name:       v.get("name", "operationname", "spanname").text(),
		start:      instant(v.get(startKeys...)),
		end:        instant(v.get("endtimeunixnano", "endtime", "endtimens")),
		attributes: readAttributes(v.get("attributes", "spanattributes", "tags")),
	}
	for _, m := range v.members() { // a table has a column for each attribute
		if key, ok := strings.CutPrefix(m.key, "attributes."); ok {
			s.attributes.put(key, m, 0)
		}
	}
	if kind := v.get("spankind"); s.attributes["openinference.span.kind"] == nil && roles[strings.ToLower(kind.text())] != other {
		s.attributes["openinference.span.kind"] = kind // Phoenix lifts it out of the attributes
	}
	if micros := v.get("duration").number(); s.end == 0 {
		s.end = s.start + int64(min(micros, 1e15)*1e3)
	}
	for _, ref := range v.get("references").list() {
		if s.parent == "" || ref.get("reftype").text() == "CHILD_OF" {
			s.parent = hexID(ref.get("spanid"), 8)
		}
	}
	for _, e := range v.get("events", "spanevents", "logs").list() {
		s.events = append(s.events, readEvent(e))
	}
	status := v.get("status")
	code := cmp.Or(status.get("code", "statuscode"), v.get("statuscode"), s.attributes.get("otel.status_code", "error")).text()
	if code == "2" || code == "true" || strings.HasSuffix(strings.ToUpper(code), "ERROR") {
		s.failure = cmp.Or(status.get("message", "description").text(), v.get("statusmessage").text(),
			s.attributes.get("otel.status_description", "error.type").text(), "error")
	}
	return s
}

func readEvent(v *value) event {
	e := event{attributes: readAttributes(v.get("attributes", "fields")), body: plain(v.get("body")).decoded()}
	e.name = cmp.Or(v.get("eventname", "name").text(), e.attributes.get("event.name", "event").text())
	return e
}

// instant reads a time: a date, seconds with nanoseconds, or a count since 1970, whose size shows its unit.
func instant(v *value) int64 {
	if pair := v.list(); len(pair) == 2 {
		return int64(min(pair[0].number(), 9e9))*1e9 + int64(min(pair[1].number(), 1e9))
	}
	s := v.text()
	if n, err := strconv.ParseInt(s, 10, 64); err == nil && n > 1e17 {
		return n
	}
	if f := v.number(); f > 0 {
		for f < 1e17 && f > 1e8 {
			f *= 1e3
		}
		return int64(min(f, 9e18))
	}
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, strings.Replace(s, " ", "T", 1)); err == nil && t.Year() >= 1970 && t.Year() < 2200 {
			return t.UnixNano()
		}
	}
	return 0
}

// attributes holds values by their dotted names.
type attributes map[string]*value

// readAttributes reads an object, or a list of keys and values.
func readAttributes(v *value) attributes {
	v = v.decoded()
	a := attributes{}
	for _, m := range v.members() {
		a.put(m.key, m, 0)
	}
	for _, pair := range v.list() {
		a.put(pair.get("key").text(), plain(pair.get("value")), 0)
	}
	return a
}

// put adds v and, as some stores turn dotted names into nested values, what is in it.
func (a attributes) put(key string, v *value, depth int) {
	if v == nil || v.is('n') {
		return
	}
	if a[key] = v; depth > 8 {
		return
	}
	for _, m := range v.members() {
		a.put(key+"."+m.key, m, depth+1)
	}
	if strings.HasPrefix(key, "llm.") || strings.HasPrefix(key, "retrieval.") || strings.HasPrefix(key, "reranker.") {
		for i, item := range v.list() {
			a.put(key+"."+strconv.Itoa(i), item, depth+1)
		}
	}
}

// plain returns the JSON that OTLP's AnyValue stands for. Any other value is returned as it is.
func plain(v *value) *value {
	if len(v.members()) != 1 {
		return v
	}
	var items []*value
	switch inner := v.items[0]; {
	case v.get("stringvalue", "intvalue", "doublevalue", "boolvalue", "bytesvalue") != nil:
		if number := parse([]byte(inner.text())); v.get("intvalue") != nil && number != nil {
			return number
		}
		return inner
	case v.get("arrayvalue") != nil:
		for _, item := range inner.get("values").list() {
			items = append(items, plain(item))
		}
		return listOf(items...)
	case v.get("kvlistvalue") != nil:
		for _, pair := range inner.get("values").list() {
			if held := pair.get("value"); len(held.members()) > 0 { // an empty AnyValue is null
				items = append(items, plain(held).named(pair.get("key").text()))
			}
		}
		return objectOf(items...)
	}
	return v
}

// get returns the first of the attributes that has content.
func (a attributes) get(keys ...string) *value {
	for _, key := range keys {
		if v := a[key]; v != nil && !withheld[string(v.raw[:min(len(v.raw), 20)])] {
			return v
		}
	}
	return nil
}

// withheld are the values that instrumentations write when they are told to record no content.
var withheld = map[string]bool{`""`: true, `"__REDACTED__"`: true, `"<elided>"`: true}

// indexed returns the attributes named prefix.0.*, prefix.1.* and so on, as a group for each number.
func (a attributes) indexed(prefix string) (groups []attributes) {
	byNumber := map[int]attributes{}
	prefix += "."
	for key, v := range a {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			digits, name, _ := strings.Cut(rest, ".")
			if n, err := strconv.Atoi(digits); err == nil && name != "" {
				if byNumber[n] == nil {
					byNumber[n] = attributes{}
				}
				byNumber[n][name] = v
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(byNumber)) {
		groups = append(groups, byNumber[n])
	}
	return groups
}
