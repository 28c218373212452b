package casefile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// ID returns an id made of the first few words of a question, and a digest of key.
func ID(question, key string) string {
	words := strings.FieldsFunc(strings.ToLower(wording.Clip(question, 40)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return cmp.Or(strings.Join(words[:min(len(words), 5)], "-"), "case") + "-" + text.Digest(key, 6)
}

// Node returns the JSON encoding of value as a tree.
func Node(value any) (strict.Node, error) {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return strict.Node{}, err
	}
	return new(strict.JSONParser).Parse(strict.Pos{File: "the case"}, data)
}

// caseNode returns c as a mapping. Its evaluators are given apart, as those of c are functions.
func caseNode(c eval.Case, evaluators []strict.Node) (strict.Node, error) {
	c.History = inert(c.History)
	if c.Output != nil {
		c.Output = new(*c.Output)
		c.Output.Transcript = inert(c.Output.Transcript)
	}
	n, err := Node(c)
	if len(evaluators) > 0 {
		n.Items = append(n.Items, strict.Node{Kind: strict.List, Key: "evaluators", Items: evaluators})
	}
	if i := slices.IndexFunc(n.Items, func(item strict.Node) bool { return item.Key == "metadata" }); i >= 0 { // it is of least interest
		metadata := n.Items[i]
		n.Items = append(slices.Delete(n.Items, i, i+1), metadata)
	}
	return n, err
}

// inert returns t with any arguments that would not load as they are written as a
// string of JSON, which a transcript reads as the same object.
func inert(t eval.Transcript) eval.Transcript {
	t = slices.Clone(t)
	for i := range t {
		t[i].Calls = slices.Clone(t[i].Calls)
		for j, c := range t[i].Calls {
			if args := bytes.TrimSpace(c.Args); len(args) > 0 {
				if n, err := new(strict.JSONParser).Parse(strict.Pos{}, args); err != nil || !isPlain(n, 0) {
					t[i].Calls[j].Args = strict.AppendQuote(nil, string(args))
				}
			}
		}
	}
	return t
}

// isPlain reports whether n is shallow, includes no file, and has only keys and numbers that YAML takes as they are.
func isPlain(n strict.Node, depth int) bool {
	if depth > 50 || n.Key == strict.IncludeKey || len(n.Key) > 100 || wording.Line(n.Key) != n.Key {
		return false
	}
	if n.Kind == strict.Number && (len(n.Value) > 18 || strings.ContainsAny(n.Value, "eE")) {
		return false
	}
	return !slices.ContainsFunc(n.Items, func(item strict.Node) bool { return !isPlain(item, depth+1) })
}
