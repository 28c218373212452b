package apps

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// readOutput reads what an app gave back: an output object, or else the answer as text.
func readOutput(data []byte, format string) (eval.Output, error) {
	switch data = trimReply(data); {
	case len(data) == 0:
		return eval.Output{}, errors.New(`it gave nothing back; for a blank answer, give {"answer": ""}`)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return eval.Output{}, fmt.Errorf("it gave %s, which is not UTF-8 text; have it send UTF-8", wording.Quote(string(data)))
	case eventStream().Match(data):
		return eval.Output{}, fmt.Errorf("%w\n%s", errStream, wording.Quote(string(data)))
	}
	n, isObject := outputObject(data)
	switch {
	case format == "text":
	case isObject:
		return decodeOutput(&n)
	case format == "json":
		return eval.Output{}, fmt.Errorf("it gave %s, which is not an output object", wording.Quote(string(data)))
	case endsInObject(data) || bytes.HasPrefix(data, []byte(`{"answer"`)):
		return eval.Output{}, fmt.Errorf("it gave a broken output object, or other text with one; send logs to standard error, or set format: text\n%s", wording.Quote(string(data)))
	}
	return eval.Output{Answer: text.LF(string(data))}, nil
}

func trimReply(data []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))) }

// outputObject parses data if it is a JSON object with one of an output's own keys.
func outputObject(data []byte) (strict.Node, bool) {
	n, err := new(strict.JSONParser).Parse(strict.Pos{}, data)
	return n, err == nil && n.Has("answer", "passages", "citations", "declined", "transcript", "tool_calls")
}

func endsInObject(data []byte) bool {
	_, isObject := outputObject(data[bytes.LastIndexByte(data, '\n')+1:])
	return isObject
}

func decodeOutput(n *strict.Node) (out eval.Output, err error) {
	d := strict.NewDecoder("")
	if !d.Decode(n, &out) {
		return out, fmt.Errorf("in its output: %w", errors.Unwrap(d.Errors()[0]))
	}
	return out, nil
}
