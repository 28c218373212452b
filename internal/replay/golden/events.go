package golden

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/strict"
)

// events is a run of a stream's events that differ only in some values.
type events struct {
	// Template is the text around the values.
	Template []string `json:"events"`
	// Values has a column for each gap in the template.
	Values []column `json:"values"`
}

// A column is one value from each event, all joined. Cuts lists their lengths in bytes.
type column struct {
	Text Lines `json:"text,omitzero"`
	// Escaped takes the place of Text if the provider escapes characters in its own way.
	Escaped string `json:"escaped,omitzero"`
	Cuts    string `json:"cuts"`
}

// minEvents is the shortest run that is worth a template.
const minEvents = 3

// splitEvents returns a part for each run of similar events, and for each other event.
func splitEvents(stream string) (parts []part) {
	end := "\n"
	for _, blank := range []string{"\n\n", "\r\n\r\n"} {
		if strings.Contains(stream, blank) {
			end = blank
		}
	}
	var run []fields
	flush := func() {
		if e := newEvents(run); e != nil {
			parts = append(parts, part{compact: compact{events: e}})
		} else {
			for _, f := range run {
				parts = append(parts, part{literal: strings.Join(f, "")})
			}
		}
		run = nil
	}
	for event := range strings.SplitAfterSeq(stream, end) {
		f := fieldsOf(event)
		if run != nil && !f.alike(run[0]) {
			flush()
		}
		run = append(run, f)
	}
	flush()
	return parts
}

// fields is an event, cut so that its strings and numbers are at the odd indexes.
// Keys and punctuation are at the even ones.
type fields []string

func fieldsOf(event string) (f fields) {
	done := 0
	for i := 0; i < len(event); i++ {
		start, end := i, i
		switch {
		case event[i] == '"':
			for start, end = i+1, i+1; end < len(event) && event[end] != '"'; end++ {
				if event[end] == '\\' {
					end++
				}
			}
			if i = end; end >= len(event) || strings.HasPrefix(event[end+1:], ":") {
				continue
			}
		case isDigit(event[i]):
			for end < len(event) && isDigit(event[end]) {
				end++
			}
			i = end - 1
		default:
			continue
		}
		f, done = append(f, event[done:start], event[start:end]), end
	}
	return append(f, event[done:])
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func (f fields) alike(other fields) bool {
	for i := 0; i < len(f) && len(f) == len(other); i += 2 {
		if f[i] != other[i] {
			return false
		}
	}
	return len(f) == len(other)
}

// newEvents returns nil for a run that is short, or whose events are all the same.
func newEvents(run []fields) *events {
	if len(run) < minEvents {
		return nil
	}
	e := &events{Template: []string{""}}
	for i, first := range run[0] {
		if !slices.ContainsFunc(run, func(f fields) bool { return f[i] != first }) {
			e.Template[len(e.Template)-1] += first
			continue
		}
		values := make([]string, len(run))
		for n, f := range run {
			values[n] = f[i]
		}
		e.Template, e.Values = append(e.Template, ""), append(e.Values, newColumn(values))
	}
	if e.Values == nil {
		return nil
	}
	return e
}

func newColumn(values []string) column {
	plain := make([]string, len(values))
	for i, v := range values {
		text, err := jsontext.AppendUnquote(nil, `"`+v+`"`)
		if plain[i] = string(text); err != nil || string(appendEscaped(nil, plain[i])) != v {
			return column{Escaped: strings.Join(values, ""), Cuts: lengths(values)}
		}
	}
	return column{Text: Lines(strings.Join(plain, "")), Cuts: lengths(plain)}
}

func lengths(values []string) string {
	var b []byte
	for _, v := range values {
		b = strconv.AppendInt(append(b, ' '), int64(len(v)), 10)
	}
	return string(b[1:])
}

// appendEscaped appends s as the inside of a JSON string.
func appendEscaped(b []byte, s string) []byte {
	start := len(b)
	b = strict.AppendQuote(b, s)
	return append(b[:start], b[start+1:len(b)-1]...)
}

// appendTo appends the events to b. It uses up e's columns.
func (e *events) appendTo(b []byte) ([]byte, error) {
	if len(e.Values) == 0 || len(e.Template) != len(e.Values)+1 {
		return nil, errParts
	}
	for e.Values[0].Cuts != "" && len(b) <= 2*endpoint.MaxReply {
		for i := range e.Values {
			var ok bool
			if b, ok = e.Values[i].appendNext(append(b, e.Template[i]...)); !ok {
				return nil, errParts
			}
		}
		b = append(b, e.Template[len(e.Values)]...)
	}
	if slices.ContainsFunc(e.Values, func(c column) bool { return c != column{} }) {
		return nil, errParts
	}
	return b, nil
}

// appendNext moves the column's first value to b.
func (c *column) appendNext(b []byte) (_ []byte, ok bool) {
	cut, rest, _ := strings.Cut(c.Cuts, " ")
	n, err := strconv.Atoi(cut)
	switch c.Cuts = rest; {
	case err != nil || n < 0:
		return nil, false
	case n <= len(c.Escaped):
		b, c.Escaped = append(b, c.Escaped[:n]...), c.Escaped[n:]
	case n <= len(c.Text):
		b, c.Text = appendEscaped(b, string(c.Text[:n])), c.Text[n:]
	default:
		return nil, false
	}
	return b, true
}
