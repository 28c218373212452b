package strict

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// decimal matches ordinary numbers, and not those that only YAML accepts: 007,
// 0x1F, 1_000, .nan.
var decimal = regexp.MustCompile(`^[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?$`)

func scalarKind(y *yaml.Node) Kind {
	switch y.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		if _, err := strconv.ParseBool(y.Value); err == nil && len(y.Value) > 1 {
			return Bool
		}
	case "!!int", "!!float":
		if decimal.MatchString(y.Value) {
			return Number
		}
	}
	return Text
}

// jsonNumber rewrites the decimal forms that JSON does not allow, such as "+1", ".5" and "2.".
func jsonNumber(s string) string {
	s, negative := strings.CutPrefix(strings.TrimPrefix(s, "+"), "-")
	if whole, rest, ok := strings.Cut(s, "."); ok && whole == "" {
		s = "0" + s
	} else if ok && (rest == "" || rest[0] == 'e' || rest[0] == 'E') {
		s = whole + rest
	}
	if negative {
		return "-" + s
	}
	return s
}

// looksLikeText reports whether a YAML comment is probably the end of a value, as
// in "order #42".
func looksLikeText(comment string) bool {
	return len(comment) > 1 && comment[1] >= '0' && comment[1] <= '9'
}

var hashtag = regexp.MustCompile(`^#\pL\S*\p{Ll}$`)

// looksLikeValue reports whether a comment where a value is missing was probably
// meant as the value. #42 and #ad match; #TODO does not.
func looksLikeValue(comment string) bool {
	return looksLikeText(comment) || hashtag.MatchString(comment)
}

// A yamlSource is a cursor into a file's text. It moves forward as the values are converted.
type yamlSource struct {
	data   []byte
	passed int // how many lines have been dropped from the start of data
}

// folded reports whether YAML joined value from several lines below its key. The library
// does not say, so this checks whether the value's first line holds all of it.
func (s *yamlSource) folded(key, value *yaml.Node) bool {
	first := value.Line
	if value.Style == yaml.FoldedStyle {
		first++ // past the >
	} else if value.Kind != yaml.ScalarNode || value.Style != 0 || first == key.Line {
		return false
	}
	for ; s.passed < first-1; s.passed++ {
		_, s.data = cutLine(s.data)
	}
	line, _ := cutLine(s.data)
	return !bytes.Contains(line, []byte(strings.TrimSpace(value.Value)))
}

// cutLine cuts data at the first line break, as YAML defines them.
func cutLine(data []byte) (line, rest []byte) {
	for i, b := range data {
		if b == '\n' || b == '\r' || b == 0xc2 || b == 0xe2 {
			for _, end := range []string{"\r\n", "\n", "\r", "\u0085", "\u2028", "\u2029"} {
				if rest, ok := bytes.CutPrefix(data[i:], []byte(end)); ok {
					return data[:i], rest
				}
			}
		}
	}
	return data, nil
}
