package strict

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A JSONParser parses JSON values, reusing its buffers from one to the next.
// The zero value is ready to use.
type JSONParser struct {
	dec      jsontext.Decoder
	buf      bytes.Buffer
	data     []byte
	counted  int // how much of data has been searched for line breaks
	line     int
	stack    []Node
	unquoted []byte
}

// Parse parses data, which holds one JSON value and starts at pos.
func (p *JSONParser) Parse(pos Pos, data []byte) (Node, error) {
	p.data, p.counted, p.line, p.stack = data, 0, max(pos.Line, 1), p.stack[:0]
	p.buf = *bytes.NewBuffer(data) // the decoder reads a bytes.Buffer in place
	p.dec.Reset(&p.buf)
	n, err := p.value()
	if err == nil {
		if _, err = p.dec.ReadToken(); errors.Is(err, io.EOF) {
			return n, nil
		} else if err == nil {
			err = errors.New("a second value follows the first; give each a line of its own, as in a .jsonl file")
		}
	}
	return Node{}, JSONError(pos, data, p.dec.InputOffset(), err)
}

// JSONError turns err, from parsing data, into a readable error on the right line.
// It uses offset unless err has its own.
func JSONError(start Pos, data []byte, offset int64, err error) error {
	if conflict := findConflict(start, data); conflict != nil {
		return conflict
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, syntax.Err
		if errors.Is(err, jsontext.ErrDuplicateName) {
			err = fmt.Errorf("the key %q is given twice; remove one", syntax.JSONPointer.LastToken())
		}
	}
	if shape, ok := errors.AsType[*json.SemanticError](err); ok {
		offset, err = shape.ByteOffset, fmt.Errorf("the value at %q is not of the right kind", shape.JSONPointer)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it ends too early; look for a missing bracket or quotation mark")
	}
	if strings.HasPrefix(err.Error(), "invalid character") {
		err = fmt.Errorf("%w; JSON has no comments, trailing commas, single quotation marks or NaN", err)
	}
	before := data[:min(int(offset), len(bytes.TrimRight(data, "\r\n")))]
	start.Line = max(start.Line, 1) + bytes.Count(before, []byte("\n"))
	if errors.Is(err, ErrTooDeep) {
		return start.Errorf("%w", err)
	}
	return start.Errorf("not valid JSON: %w", err)
}

func (p *JSONParser) value() (Node, error) {
	if p.dec.PeekKind() == '"' {
		return p.text()
	}
	tok, err := p.dec.ReadToken()
	if err != nil {
		return Node{}, err
	}
	n := Node{Line: p.currentLine()}
	switch tok.Kind() {
	case '0':
		n.Kind, n.Value = Number, tok.String()
	case 't', 'f':
		n.Kind, n.Value = Bool, tok.String()
	case '[':
		n.Kind = List
		n.Items, err = p.items(']')
	case '{':
		n.Kind = Map
		n.Items, err = p.items('}')
	}
	return n, err
}

// text reads a string. A token would go over it a second time, even if it had no escape.
func (p *JSONParser) text() (Node, error) {
	quoted, err := p.dec.ReadValue()
	if err != nil {
		return Node{}, err
	}
	text := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(text, '\\') >= 0 {
		p.unquoted, err = jsontext.AppendUnquote(p.unquoted[:0], quoted)
		text = p.unquoted
	}
	return Node{Kind: Text, Line: p.currentLine(), Value: string(text)}, err
}

func (p *JSONParser) items(end jsontext.Kind) ([]Node, error) {
	if p.dec.StackDepth() > maxDepth {
		return nil, ErrTooDeep
	}
	base := len(p.stack)
	for p.dec.PeekKind() != end {
		var key Node
		if end == '}' {
			var err error
			if key, err = p.value(); err != nil {
				return nil, err
			}
		}
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		if end == '}' {
			item.Key, item.Line = key.Value, key.Line
		}
		p.stack = append(p.stack, item)
	}
	items := slices.Clone(p.stack[base:])
	p.stack = p.stack[:base]
	_, err := p.dec.ReadToken()
	return items, err
}

func (p *JSONParser) currentLine() int32 {
	offset := int(p.dec.InputOffset())
	p.line += bytes.Count(p.data[p.counted:offset], []byte("\n"))
	p.counted = offset
	return int32(p.line)
}
