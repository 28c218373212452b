package mask

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
)

// A document is text with JSON in it, and the tokens of that JSON that can be masked.
type document struct {
	text   string
	tokens []token
}

// A token is a key, a string or a number.
type token struct {
	kind       tokenKind
	start, end int
	in         *container
	key        string // that it is the value of, or in a list, that of the list
	text       string // without quotes or escapes
	masked     string // what to write in place of text
}

type tokenKind uint8

const (
	stringToken tokenKind = iota
	keyToken
	numberToken
	rawToken // text that is written as it is
)

// A container is an object or a list. The one with no parent is the document's top level.
type container struct {
	parent     *container
	key        string
	start, end int
	isList     bool
	// isData marks what a model or a tool wrote, whose keys and numbers no reader relies on.
	isData bool
	// typ and place are the members that say what an event is, and which text of a stream it adds to.
	typ, place string
}

var (
	dataKeys  = text.Set("args arguments input parameters json structuredContent")
	placeKeys = text.Set("index output_index content_index summary_index command_index contentBlockIndex custom_id jsonPath thought")
)

// scan adds the tokens in a part of the text. It skips what is not JSON, and does
// not mind brackets that were opened before the part or are closed after it.
func (d *document) scan(at, end int, in *container) {
	for s, key := d.text[:end], ""; at < end; {
		t := token{start: at, in: in, key: key}
		switch c := s[at]; {
		case c == '{', c == '[':
			isData := in.isData || dataKeys[key] || key == "response" && in.key == "functionResponse"
			in = &container{parent: in, key: key, start: at, isList: c == '[', isData: isData}
		case (c == '}' || c == ']') && in.parent != nil:
			in.end, in, key = at+1, in.parent, in.key
		case c == 't' && key == "thought":
			in.note(key, "true")
		case c == '"':
			if t.end, t.text = readString(s, at); t.end < 0 {
				return
			}
			if strings.HasPrefix(strings.TrimLeft(s[t.end:], " \t\r\n"), ":") {
				t.kind, key = keyToken, t.text
			}
		case c == '-', '0' <= c && c <= '9':
			t.kind, t.end = numberToken, end-len(strings.TrimLeft(s[at:], "0123456789+-.eE"))
			t.text = s[at:t.end]
		}
		if at = max(at+1, t.end); t.end > 0 {
			if t.kind != keyToken {
				in.note(key, t.text)
			}
			d.add(t)
		}
	}
}

func (d *document) add(t token) {
	t.masked = t.text
	d.tokens = append(d.tokens, t)
}

func (c *container) note(key, value string) {
	switch {
	case c.isList:
	case key == "type", key == "event_type":
		c.typ = value
	case placeKeys[key] && value != "0": // Gemini leaves a zero out
		c.place += c.key + "." + key + "=" + value + " "
	}
}

// readString returns the end and the text of the string that starts at s[start], or -1 if it is cut off.
func readString(s string, start int) (end int, text string) {
	escaped := false
	for at := start + 1; at < len(s); at++ {
		switch {
		case s[at] == '\\':
			at, escaped = at+1, true
		case s[at] == '"' && !escaped:
			return at + 1, s[start+1 : at]
		case s[at] == '"':
			unquoted, _ := jsontext.AppendUnquote(nil, s[start:at+1]) // it replaces invalid UTF-8
			return at + 1, string(unquoted)
		}
	}
	return -1, ""
}

func (t *token) changed() bool { return t.masked != t.text }

// String returns the text with each token that has changed rewritten.
func (d *document) String() string {
	d.separateKeys()
	var out []byte
	copied := 0
	for i := range d.tokens {
		t := &d.tokens[i]
		if !t.changed() || t.start < copied {
			continue
		}
		if out = append(out, d.text[copied:t.start]...); t.kind == rawToken {
			out = append(out, t.masked...)
		} else {
			out, _ = jsontext.AppendQuote(out, t.masked) // it replaces invalid UTF-8
		}
		copied = t.end
	}
	if copied == 0 {
		return d.text
	}
	return string(append(out, d.text[copied:]...))
}

// separateKeys numbers the keys of an object that masking has made the same.
func (d *document) separateKeys() {
	uses := map[*container]map[string]int{}
	for i := range d.tokens {
		if t := &d.tokens[i]; t.kind == keyToken && t.changed() && uses[t.in] == nil {
			uses[t.in] = map[string]int{}
		}
	}
	for i := 0; i < len(d.tokens) && len(uses) > 0; i++ {
		t := &d.tokens[i]
		if used := uses[t.in]; t.kind == keyToken && used != nil {
			for name := t.masked; used[t.masked] > 0; {
				used[name]++
				t.masked = fmt.Sprint(name, " ", used[name])
			}
			used[t.masked] = 1
		}
	}
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// isJSON reports whether s is an object, a list or a string, and nothing else.
func isJSON(s string) bool {
	v := jsontext.Value(s)
	kind := v.Kind()
	return (kind == '{' || kind == '[' || kind == '"') && v.IsValid(lenient)
}
