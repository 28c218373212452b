package strict

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// decimal leaves out what YAML alone takes for a number: 007, 0x1F, 1_000, .nan.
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

// jsonNumber respells the decimals that JSON lacks: +1, .5 and 2.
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

// looksLikeText reports whether a comment is more likely the end of "order #42".
func looksLikeText(comment string) bool {
	return len(comment) > 1 && comment[1] >= '0' && comment[1] <= '9'
}

var hashtag = regexp.MustCompile(`^#\pL\S*\p{Ll}$`)

// looksLikeValue reports whether a comment in place of a value is more likely the
// value, as #42 and #ad are and #TODO is not.
func looksLikeValue(comment string) bool {
	return looksLikeText(comment) || hashtag.MatchString(comment)
}

// A yamlSource is a file's text, which is read on as its values are converted.
type yamlSource struct {
	data   []byte
	passed int // lines that are no longer in data
}

// folded reports whether YAML made value of several lines below its key. The
// library does not say, so this looks for all of the value on its first line.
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

// cutLine cuts data at the first of the line breaks that YAML counts.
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
