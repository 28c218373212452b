package apps

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"unicode/utf8"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

func (s *service) setStream(path string) error {
	for key := range s.output {
		if naming.Key(key) == "answer" {
			return errors.New("it gives the answer, and so does output; remove answer from output")
		}
	}
	if s.format != "" && s.format != "auto" {
		return errors.New("it says how the reply is read; remove format")
	}
	parsed, err := jsonval.ParsePath(path)
	s.stream = &parsed
	return err
}

// aside matches the kinds of event whose text is not said to the user, though it is often at the same path.
var aside = text.LazyRegexp(`reasoning|thinking|arguments|tool`)

// readStream joins the text of a stream's events, and takes the other keys of the
// output from whichever events have them.
func (s *service) readStream(body []byte) (eval.Output, error) {
	if !utf8.Valid(body) {
		return eval.Output{}, errors.New("its stream is not UTF-8 text; have it send UTF-8")
	}
	var answer strings.Builder
	mapped, spoke := map[string]any{}, false
	for e, err := range events(string(body)) {
		if err != nil {
			return eval.Output{}, err
		}
		value, _ := s.stream.Get(e.value)
		if piece, ok := value.(string); ok && !aside().MatchString(e.kind) {
			answer.WriteString(piece)
			spoke = spoke || piece != ""
		}
		for key, path := range s.output {
			if value, _ := path.Get(e.value); value != nil && strings.HasSuffix(naming.Key(key), "state") {
				mapped[key] = value // a state is whole each time, even if it is a list
			} else if value != nil {
				mapped[key] = extend(mapped[key], value)
			}
		}
	}
	if !spoke {
		return eval.Output{}, fmt.Errorf("its stream has no text at %s: %s", strings.Join(append([]string{"$"}, *s.stream...), "."), wording.Quote(string(body)))
	}
	mapped["answer"] = text.LF(answer.String())
	return s.outputOf(mapped)
}

// extend returns a key's value after another event has given one. A list adds to
// the list so far, unless it repeats that. Any other value replaces the last.
func extend(old, value any) any {
	before, _ := old.([]any)
	list, ok := value.([]any)
	if !ok || len(before) == 0 || len(list) >= len(before) && reflect.DeepEqual(list[:len(before)], before) {
		return value
	}
	return append(before, list...)
}

// An event is a server-sent event, or a line of JSON Lines.
type event struct {
	kind  string // its name, and the type that its data gives
	value any    // its data as JSON, or else as text
}

var sseField = text.LazyRegexp(`\A\s*(data|event|id|retry)?:`)

// events yields the events in body, and an error for one that is broken or reports a failure.
func events(body string) iter.Seq2[event, error] {
	body = text.LF(strings.TrimPrefix(body, "\ufeff"))
	return func(yield func(event, error) bool) {
		if !sseField().MatchString(body) {
			for line := range strings.Lines(body) {
				if !text.Blank(line) && !yield(parseEvent("", line, false)) {
					return
				}
			}
			return
		}
		blocks := strings.Split(body, "\n\n")
		for i, block := range blocks {
			name, data := parseBlock(block)
			ended := i < len(blocks)-1
			empty := name == "" && data == "" && (ended || text.Blank(block) || block[0] == ':')
			if !empty && data != "[DONE]" && !yield(parseEvent(name, data, ended)) {
				return
			}
		}
	}
}

// parseBlock returns the name and the data of a server-sent event.
func parseBlock(block string) (name, data string) {
	var lines []string
	for line := range strings.SplitSeq(block, "\n") {
		switch field, value, _ := strings.Cut(line, ":"); field {
		case "event":
			name = strings.TrimSpace(value)
		case "data":
			lines = append(lines, strings.TrimPrefix(value, " "))
		}
	}
	return name, strings.Join(lines, "\n")
}

// parseEvent reads an event's data. Text that is not JSON is allowed only with mayBeText, as nothing in it shows that it is whole.
func parseEvent(name, data string, mayBeText bool) (event, error) {
	value, err := jsonval.Parse([]byte(data))
	object, _ := value.(map[string]any)
	kind, _ := object["type"].(string)
	switch failure := object["error"]; {
	case name == "error", kind == "error", strings.HasSuffix(kind, ".failed"), failure != nil && failure != false && failure != "":
		return event{}, fmt.Errorf("its stream reported an error: %s", wording.Quote(data))
	case err != nil && (!mayBeText || strings.HasPrefix(data, `{"`)):
		return event{}, fmt.Errorf("its stream was cut short, or has an event that is not JSON: %s", wording.Quote(data))
	}
	switch value.(type) {
	case map[string]any, []any, string:
	default: // a piece of text, even if it looks like a number
		value = data
	}
	return event{name + " " + kind, value}, nil
}
