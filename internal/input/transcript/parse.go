package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A parser makes trees whose nodes point into its data.
type parser struct {
	data []byte
	dec  *jsontext.Decoder
	free []node
}

type spelling struct{ written, folded string }

// commonKeys caches the folded form of the keys in most messages. It is indexed by
// the quoted key.
var commonKeys = func() map[string]spelling {
	keys := map[string]spelling{}
	for key := range strings.FieldsSeq(`role content parts type text id name status refusal annotations
		tool_calls tool_call_id call_id tool_use_id function arguments args input output`) {
		keys[`"`+key+`"`] = spelling{key, fold(key)}
	}
	return keys
}()

func newParser(data []byte) *parser {
	// The decoder reads a bytes.Buffer in place.
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))
	return &parser{data: data, dec: dec}
}

// parse returns the tree of the value that data starts with, or nil.
func parse(data []byte) *node {
	n, _ := newParser(data).value()
	return n
}

// openList reads the start of a list. For null it returns false and no error.
func (p *parser) openList() (bool, error) {
	switch token, _ := p.dec.ReadToken(); token.Kind() {
	case '[':
		return true, nil
	case 'n':
		return false, p.end()
	}
	return false, errNoList
}

func (p *parser) more() bool { return p.dec.PeekKind() != ']' }

func (p *parser) closeList() error {
	_, _ = p.dec.ReadToken() // the bracket that more saw
	return p.end()
}

func (p *parser) end() error {
	if _, err := p.dec.ReadToken(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("%w, with nothing after it", errNoList)
	}
	return nil
}

func (p *parser) item() (*node, error) {
	n, err := p.value()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return nil, fmt.Errorf("the key %q is given twice; remove one", syntax.JSONPointer.LastToken())
		}
		return nil, fmt.Errorf("not valid JSON: %w", syntax.Err)
	}
	return n, err
}

func (p *parser) value() (*node, error) {
	n := p.newNode()
	kind := p.dec.PeekKind()
	n.jsonKind = kind
	if kind != '{' && kind != '[' {
		raw, err := p.dec.ReadValue()
		if err != nil {
			return nil, err
		}
		n.raw, n.hasText = p.since(p.offset()-len(raw)), kind == '"' && len(raw) > len(`""`)
		return n, nil
	}
	if _, err := p.dec.ReadToken(); err != nil {
		return nil, err
	}
	start, link := p.offset()-1, &n.first
	for next := p.dec.PeekKind(); next != '}' && next != ']'; next = p.dec.PeekKind() {
		child, err := p.child(kind)
		if err != nil {
			return nil, err
		}
		child.parent, n.hasText = n, n.hasText || child.hasText
		*link, link = child, &child.next
	}
	if _, err := p.dec.ReadToken(); err != nil {
		return nil, err
	}
	n.raw = p.since(start)
	return n, nil
}

func (p *parser) child(of jsontext.Kind) (*node, error) {
	if of == '[' {
		return p.value()
	}
	quoted, err := p.dec.ReadValue()
	if err != nil {
		return nil, err
	}
	key, common := commonKeys[string(quoted)]
	if !common {
		key.written = plainText(quoted)
		key.folded = fold(key.written)
	}
	n, err := p.value()
	if err == nil {
		n.name, n.key = key.written, key.folded
	}
	return n, err
}

// newNode allocates in batches, which are small for small data.
func (p *parser) newNode() *node {
	if len(p.free) == 0 {
		p.free = make([]node, min(256, 1+(len(p.data)-p.offset())/16))
	}
	n := &p.free[0]
	p.free = p.free[1:]
	return n
}

func (p *parser) offset() int            { return int(p.dec.InputOffset()) }
func (p *parser) since(start int) []byte { return p.data[start:p.offset()] }
