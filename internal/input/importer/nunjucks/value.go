package nunjucks

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

func textNode(s string) strict.Node { return strict.Node{Kind: strict.Text, Value: s} }

func boolNode(b bool) strict.Node {
	return strict.Node{Kind: strict.Bool, Value: strconv.FormatBool(b)}
}

func numberNode(f float64) strict.Node {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		fail("the template's arithmetic gives no number")
	}
	return strict.Node{Kind: strict.Number, Value: strconv.FormatFloat(f, 'f', -1, 64)}
}

// undefined returns a null that keeps the name that had no value.
func undefined(name string) strict.Node { return strict.Node{Value: name, Bare: true} }

func isUndefined(v strict.Node) bool { return v.Kind == strict.Null && v.Bare }

// Print returns v as a template prints it. That is as in JavaScript, except that
// a mapping is JSON and not "[object Object]".
func Print(v strict.Node) string {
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
		fail(tooMuch)
	}
	parts := make([]string, len(list.Items))
	for i, item := range list.Items {
		parts[i] = Print(item)
	}
	return strings.Join(parts, separator)
}

// Truthy is as in JavaScript, where an empty list is true.
func Truthy(v strict.Node) bool {
	if v.Kind == strict.Text {
		return v.Value != ""
	}
	return isCollection(v) || !slices.Contains([]string{"", "0", "false"}, Print(v))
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
		fail("the template takes a character of a text")
	}
	if 0 <= i && i < len(v.Items) {
		return v.Items[i]
	} else if isUndefined(v) {
		return undefined(v.Value + "." + key)
	}
	return undefined(v.Key + "." + key)
}

// asFloat is like number, but fails on what is none.
func asFloat(v strict.Node) float64 {
	f := number(v)
	if math.IsNaN(f) {
		fail("the template takes %s for a number", wording.Quote(wording.Clip(Print(v), 30)))
	}
	return f
}

// equalTo returns JavaScript's === for a. No list or mapping is equal to another.
func equalTo(a strict.Node) func(strict.Node) bool {
	printed := Print(a)
	return func(b strict.Node) bool {
		return a.Kind == b.Kind && !isCollection(a) && isUndefined(a) == isUndefined(b) && printed == Print(b)
	}
}

func isCollection(v strict.Node) bool { return v.Kind == strict.List || v.Kind == strict.Map }

// looselyEqual is JavaScript's ==.
func looselyEqual(a, b strict.Node) bool {
	isText := func(v strict.Node) bool { return v.Kind == strict.Text || isCollection(v) }
	switch {
	case a.Kind == strict.Null || b.Kind == strict.Null:
		return a.Kind == b.Kind
	case isCollection(a) && isCollection(b):
		return false
	case isText(a) && isText(b):
		return Print(a) == Print(b)
	}
	return number(a) == number(b)
}

// number is JavaScript's Number.
func number(v strict.Node) float64 {
	s := cmp.Or(strings.TrimSpace(Print(v)), "0")
	if v.Kind == strict.Bool {
		s = map[string]string{"true": "1", "false": "0"}[s]
	}
	if f, err := strconv.ParseFloat(s, 64); err == nil {
		return f
	}
	return math.NaN()
}

func operate(op string, a, b strict.Node) strict.Node {
	same := equalTo(a)
	switch op {
	case "==", "!=":
		return boolNode(looselyEqual(a, b) == (op == "=="))
	case "===", "!==":
		return boolNode(same(b) == (op == "==="))
	case "in", "not in":
		found := b.Kind == strict.Text && strings.Contains(b.Value, Print(a)) || b.Kind == strict.List && slices.ContainsFunc(b.Items, same) ||
			b.Kind == strict.Map && !isUndefined(member(b, Print(a)))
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
		fail("the template applies %s to %s, which has no value", op, cmp.Or(a.Value, b.Value, "null"))
	}
	switch {
	case op == "~", op == "+" && (a.Kind != strict.Number || b.Kind != strict.Number):
		return textNode(Print(a) + Print(b))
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
