package importer

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"example.com/assay/internal/base/strict"
)

func textNode(s string) strict.Node { return strict.Node{Kind: strict.Text, Value: s} }

func boolNode(b bool) strict.Node {
	return strict.Node{Kind: strict.Bool, Value: strconv.FormatBool(b)}
}

func numberNode(f float64) strict.Node {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		failTemplate("the template's arithmetic gives no number")
	}
	return strict.Node{Kind: strict.Number, Value: strconv.FormatFloat(f, 'f', -1, 64)}
}

// undefined returns a null that keeps the name that had no value.
func undefined(name string) strict.Node { return strict.Node{Value: name, Bare: true} }

func isUndefined(v strict.Node) bool { return v.Kind == strict.Null && v.Bare }

// printed returns v as a template prints it. That is as in JavaScript, except that
// a mapping is JSON and not "[object Object]".
func printed(v strict.Node) string {
	switch v.Kind {
	case strict.Null:
		return ""
	case strict.Bool:
		return strings.ToLower(v.Value)
	case strict.Number:
		if f, err := strconv.ParseFloat(v.Value, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return numberNode(f).Value
		}
	case strict.List:
		return joinItems(v, ",")
	case strict.Map:
		return string(v.JSON())
	}
	return v.Value
}

func joinItems(list strict.Node, separator string) string {
	if len(separator)*len(list.Items) > maxWork {
		failTemplate("the template makes too much text")
	}
	parts := make([]string, len(list.Items))
	for i, item := range list.Items {
		parts[i] = printed(item)
	}
	return strings.Join(parts, separator)
}

// truthy is as in JavaScript, where an empty list is true.
func truthy(v strict.Node) bool {
	switch v.Kind {
	case strict.List, strict.Map:
		return true
	case strict.Text:
		return v.Value != ""
	}
	return !slices.Contains([]string{"", "0", "false"}, printed(v))
}

func length(v strict.Node) strict.Node {
	if v.Kind == strict.Text {
		return numberNode(float64(len(utf16.Encode([]rune(v.Value)))))
	}
	return numberNode(float64(len(v.Items)))
}

func member(v strict.Node, key string) strict.Node {
	i, err := strconv.Atoi(key)
	switch {
	case v.Kind == strict.Map:
		i = slices.IndexFunc(v.Items, func(n strict.Node) bool { return n.Key == key })
	case key == "length" && (v.Kind == strict.List || v.Kind == strict.Text):
		return length(v)
	case err != nil:
		i = -1
	case v.Kind == strict.Text:
		failTemplate("the template takes a character of a text")
	}
	if 0 <= i && i < len(v.Items) {
		return v.Items[i]
	} else if isUndefined(v) {
		return undefined(v.Value + "." + key)
	}
	return undefined(v.Key + "." + key)
}

func asFloat(v strict.Node) float64 {
	f, err := strconv.ParseFloat(strings.TrimSpace(printed(v)), 64)
	if err != nil {
		failTemplate("the template takes %q for a number", printed(v))
	}
	return f
}

func operate(op string, a, b strict.Node) strict.Node {
	same := func(b strict.Node) bool { return a.Kind == b.Kind && printed(a) == printed(b) }
	switch op {
	case "==", "!=":
		loosely := a.Kind != b.Kind && (a.Kind == strict.Number || b.Kind == strict.Number) && printed(a) == printed(b)
		return boolNode((same(b) || loosely) == (op == "=="))
	case "===", "!==":
		return boolNode(same(b) == (op == "==="))
	case "in", "not in":
		found := b.Kind == strict.Text && strings.Contains(b.Value, printed(a)) || b.Kind == strict.List && slices.ContainsFunc(b.Items, same) ||
			b.Kind == strict.Map && !isUndefined(member(b, printed(a)))
		return boolNode(found == (op == "in"))
	case "<", "<=", ">", ">=":
		if isUndefined(a) || isUndefined(b) {
			return boolNode(false)
		}
		order := strings.Compare(a.Value, b.Value)
		if a.Kind != strict.Text || b.Kind != strict.Text {
			order = cmp.Compare(asFloat(a), asFloat(b))
		}
		return boolNode(strings.Contains(op, [...]string{"<", "=", ">"}[order+1]))
	}
	if a.Kind == strict.Null || b.Kind == strict.Null {
		failTemplate("the template applies %s to %s, which has no value", op, cmp.Or(a.Value, b.Value, "null"))
	}
	switch {
	case op == "~", op == "+" && (a.Kind != strict.Number || b.Kind != strict.Number):
		return textNode(printed(a) + printed(b))
	case op == "+":
		return numberNode(asFloat(a) + asFloat(b))
	case op == "-":
		return numberNode(asFloat(a) - asFloat(b))
	case op == "*":
		return numberNode(asFloat(a) * asFloat(b))
	case op == "/":
		return numberNode(asFloat(a) / asFloat(b))
	}
	return numberNode(math.Mod(asFloat(a), asFloat(b)))
}
