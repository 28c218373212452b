package reply

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/grade/phrase"
)

// parse is the one place where a model's reply is read. It finds the single
// JSON object that has any of T's keys, and decodes it.
func parse[T any](reply, material string) (T, error) {
	var v T
	object, err := extract(reply, keysOf(reflect.TypeFor[T]()))
	if err != nil {
		return v, err
	}
	if strings.Contains(material, "{") && strings.Contains(skeleton(material), skeleton(string(object))) {
		return v, errors.New("its only JSON object is copied from the material, and is no verdict of its own")
	}
	err = json.Unmarshal(object, &v, jsontext.AllowInvalidUTF8(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		err = fmt.Errorf("the value at %s is not of the kind asked for", wrong.JSONPointer)
	}
	return v, err
}

// skeleton returns the words and braces of s, which a quotation keeps whatever it does
// to spacing, quotation marks and escapes.
func skeleton(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '{' || r == '}' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, escapedSpace.Replace(s))
}

var escapedSpace = strings.NewReplacer(`\n`, "", `\r`, "", `\t`, "")

var keysByType sync.Map

func keysOf(t reflect.Type) (keys []string) {
	if known, ok := keysByType.Load(t); ok {
		return known.([]string)
	}
	for field := range t.Fields() {
		if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); options != "embed" {
			keys = append(keys, cmp.Or(name, field.Name))
		}
	}
	keysByType.Store(t, keys)
	return keys
}

// extract returns the one object in reply that has any of the keys. Other objects
// are ignored, as they may be quotations from the answer.
func extract(reply string, keys []string) (jsontext.Value, error) {
	reply, closed := phrase.AfterReasoning(reply)
	if !closed {
		return nil, errors.New("its thinking block never closes")
	}
	var found jsontext.Value
	for rest := []byte(reply); ; {
		start := bytes.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		rest = rest[start:]
		if next := bytes.TrimLeft(rest[1:], " \t\r\n\f"); len(next) > 0 && next[0] != '"' && next[0] != '}' {
			if sloppyKey(rest, keys) {
				return nil, errors.New("it holds an object that is not valid JSON")
			}
			rest = rest[1:]
			continue
		}
		// A valid object inside a broken one may be a quotation from the
		// answer, so a broken one spoils the whole reply.
		object, asked, err := readObject(rest, keys)
		if err != nil {
			return nil, err
		}
		rest = rest[len(object):]
		switch {
		case !asked:
		case found == nil:
			found = object
		case !sameJSON(found, object):
			return nil, errors.New("it holds conflicting objects")
		}
	}
	if found == nil {
		return nil, fmt.Errorf("it holds no JSON object with the keys %s", strings.Join(keys, ", "))
	}
	return found, nil
}

var bareKey = regexp.MustCompile(`[{,]\s*['“]?(\w+)['”]?\s*:`)

// sloppyKey reports whether the braces at the start of data hold one of the
// keys without proper quotation marks, as in {score: 1}.
func sloppyKey(data []byte, keys []string) bool {
	if end := bytes.IndexAny(data[1:], "{}"); end >= 0 {
		data = data[:end+1]
	}
	return slices.ContainsFunc(bareKey.FindAllSubmatch(data, -1), func(m [][]byte) bool {
		return slices.Contains(keys, string(m[1]))
	})
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// readObject reads the object at the start of data, and reports whether it has any of the keys.
func readObject(data []byte, keys []string) (object jsontext.Value, asked bool, err error) {
	dec := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(dec)
	dec.Reset(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))
	_, err = dec.ReadToken()
	for err == nil && dec.StackDepth() > 0 {
		var key jsontext.Token
		if key, err = dec.ReadToken(); err == nil && key.Kind() == '"' {
			asked = asked || slices.Contains(keys, key.String())
			err = dec.SkipValue()
		}
	}
	syntax, _ := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		return data[:dec.InputOffset()], asked, nil
	case errors.Is(err, jsontext.ErrDuplicateName):
		return nil, false, fmt.Errorf("it gives %q twice", syntax.JSONPointer.LastToken())
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, false, errors.New("it is cut off inside a JSON object")
	}
	return nil, false, errors.New("it holds an object that is not valid JSON")
}

func sameJSON(a, b jsontext.Value) bool {
	a, b = a.Clone(), b.Clone()
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}
