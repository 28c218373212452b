package transcript

import (
	"slices"
	"strings"

	"example.com/assay/internal/base/text"
)

// The Go SDKs of OpenAI and Anthropic represent every type of reply item with one
// struct. Its JSON has zero values for the fields of the other types, and unions
// such as {"OfString": "…", "OfOutputContentList": null} where the types differ.
// This file recovers what the API sent.

var (
	unionKeys       = text.Set("arguments output content action error tools")
	variantPrefixes = strings.Fields("OfString OfResponse OfOutput OfInput OfContent OfTool OfWebSearch OfBeta")

	// structKeys hold the SDK's structs, whose zero fields the API did not send.
	structKeys = text.Set("action actions operation results outputs")

	// sentZeros lists, by type, the fields that are always sent, and so may really be zero.
	sentZeros = spread(map[string][]string{
		"click double_click move": {"x", "y"},
		"scroll":                  {"x", "y", "scrollx", "scrolly"},
		"exit":                    {"exitcode"},
		"code_execution_result bash_code_execution_result": {"returncode"},
	})
)

func isVariant(m *node) bool {
	return strings.HasPrefix(m.name, "Of") && slices.ContainsFunc(variantPrefixes, func(p string) bool { return strings.HasPrefix(m.name, p) })
}

func isUnion(n *node) bool {
	if n.first == nil || n.first.next == nil {
		return false
	}
	for m := range n.children() {
		if isVariant(m) {
			return true
		}
	}
	return false
}

func holdsUnion(n *node) bool {
	for m := range n.children() {
		if m.isObject() && unionKeys[m.key] && isUnion(m) {
			return true
		}
	}
	return false
}

// flattenUnions rewrites an item that was encoded from an SDK's struct to have the
// members that the API sent.
func flattenUnions(n *node) {
	if !holdsUnion(n) {
		return
	}
	for m := range n.children() {
		switch {
		case m.isString() && !m.hasText:
			m.mark(taken)
		case unionKeys[m.key] && isUnion(m), structKeys[m.key]:
			if value := parse(sent(m)); value != nil {
				value.name, value.key = m.name, m.key
				n.add(value)
			}
			setAside(m)
		}
	}
}

// setAside marks a replaced member as read. In a union, only the variants are
// marked, so that its other fields are still searched for calls.
func setAside(m *node) {
	if variant(m) == nil {
		m.mark(taken)
		return
	}
	for field := range m.mark(skipped).children() {
		if isVariant(field) {
			field.mark(taken)
		}
	}
}

// variant returns the member of a union that is set, if any. The SDK decodes the
// value into every list variant that it can, so the right one is the fullest.
func variant(n *node) (best *node) {
	for m := range n.children() {
		if isVariant(m) && (m.hasText || m.isObject() && !m.isEmpty()) && (best == nil || m.isList() && fields(m) > fields(best)) {
			best = m
		}
	}
	return best
}

// fields counts the values in n that are set.
func fields(n *node) (count int) {
	if isZero(n) {
		return 0
	}
	if n.first == nil {
		return 1
	}
	for child := range n.children() {
		count += fields(child)
	}
	return count
}

// isZero reports whether n is what the SDK writes for a field that was not sent.
// For prompt_cache_breakpoint, that is a constant and not a zero value.
func isZero(n *node) bool {
	return n.isEmpty() || n.kind() == 'f' || string(n.raw) == "0" || n.key == "promptcachebreakpoint"
}

// sent returns the JSON of n as the API sent it, or nothing if it was not sent.
func sent(n *node) []byte {
	if v := variant(n); v != nil && n.key == "arguments" {
		return v.raw // keep zero values, as the model wrote them
	}
	json, _ := appendSent(nil, n)
	return json
}

// appendSent appends n without its zero fields. It appends nothing if no field remains.
func appendSent(json []byte, n *node) (_ []byte, appended bool) {
	if v := variant(n); v != nil {
		return appendSent(json, v)
	}
	if isZero(n) {
		return json, false
	}
	if n.first == nil || n.key == "env" { // a map has only what was sent
		return append(json, n.raw...), true
	}
	start, kept := len(json), sentZeros[n.label("type").text()]
	if n.parent.key == "path" { // a point in a drag path, whose x and y may be 0
		kept = sentZeros["move"]
	}
	json = append(json, n.raw[0])
	// A union that is not set may still have a type, which the SDK writes as a constant.
	constantType := isUnion(n) && n.key != "action"
	for m := range n.children() {
		before := len(json)
		var ok bool
		if json, ok = appendSent(appendKey(json, m), m); !ok && (n.isList() || slices.Contains(kept, m.key)) {
			json, ok = append(json, m.raw...), true
		}
		if !ok {
			json = json[:before]
		}
		appended = appended || ok && (m.key != "type" || !constantType)
	}
	if !appended {
		return json[:start], false
	}
	return append(json, n.raw[len(n.raw)-1]), true
}
