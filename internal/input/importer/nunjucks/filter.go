package nunjucks

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"

	"example.com/assay/internal/base/strict"
)

// A function is a filter or a method.
type function func(v strict.Node, args []strict.Node) strict.Node

var filters = map[string]function{
	"safe":       takes(0, 0, func(v strict.Node, _ []strict.Node) strict.Node { return v }),
	"length":     takes(0, 0, func(v strict.Node, _ []strict.Node) strict.Node { return length(v) }),
	"string":     ofText(func(s string) string { return s }),
	"trim":       ofText(strings.TrimSpace),
	"lower":      ofText(strings.ToLower),
	"upper":      ofText(strings.ToUpper),
	"capitalize": ofText(capitalize),
	"title": ofText(func(s string) string {
		words := strings.Split(s, " ")
		for i, word := range words {
			words[i] = capitalize(word)
		}
		return strings.Join(words, " ")
	}),
	"escape": ofText(escape), "e": ofText(escape),
	"default": takes(1, 2, orElse), "d": takes(1, 2, orElse),
	"first": takes(0, 0, func(v strict.Node, _ []strict.Node) strict.Node { return member(v, "0") }),
	"last": takes(0, 0, func(v strict.Node, _ []strict.Node) strict.Node {
		return member(v, numberNode(float64(len(v.Items)-1)).Value)
	}),
	"join":    joiner(""),
	"replace": takes(2, 2, replace),
	"dump":    takes(0, 1, dump),
	"load":    takes(0, 0, load),
}

var methods = map[string]function{
	"trim":        filters["trim"],
	"toLowerCase": filters["lower"],
	"toUpperCase": filters["upper"],
	"join":        joiner(","),
	"includes":    takes(1, 1, func(v strict.Node, args []strict.Node) strict.Node { return operate("in", args[0], v) }),
}

// takes returns f with a check of how many arguments it is given.
func takes(least, most int, f function) function {
	return func(v strict.Node, args []strict.Node) strict.Node {
		if len(args) < least || len(args) > most {
			fail("the template gives a filter %d arguments", len(args))
		}
		return f(v, args)
	}
}

func ofText(f func(string) string) function {
	return takes(0, 0, func(v strict.Node, _ []strict.Node) strict.Node {
		if isUndefined(v) {
			return v
		}
		return textNode(f(Print(v)))
	})
}

func capitalize(s string) string {
	letters := []rune(strings.ToLower(s))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

var escape = strings.NewReplacer("&", "&amp;", `"`, "&quot;", "'", "&#39;", "<", "&lt;", ">", "&gt;", "`", "&#96;", `\`, "&#92;").Replace

func orElse(v strict.Node, args []strict.Node) strict.Node {
	if isUndefined(v) || len(args) > 1 && Truthy(args[1]) && !Truthy(v) {
		return args[0]
	}
	return v
}

func joiner(separator string) function {
	return takes(0, 1, func(v strict.Node, args []strict.Node) strict.Node {
		if v.Kind != strict.List {
			fail("the template joins %s", v.Kind)
		} else if args != nil {
			return textNode(joinItems(v, Print(args[0])))
		}
		return textNode(joinItems(v, separator))
	})
}

func replace(v strict.Node, args []strict.Node) strict.Node {
	s, old, with := Print(v), Print(args[0]), Print(args[1])
	if isUndefined(v) {
		return v
	} else if strings.Count(s, old)*len(with) > maxWork {
		fail(tooMuch)
	}
	return textNode(strings.ReplaceAll(s, old, with))
}

func dump(v strict.Node, args []strict.Node) strict.Node {
	if isUndefined(v) {
		return v
	}
	var indented bytes.Buffer
	if args != nil && asFloat(args[0]) >= 1 && json.Indent(&indented, v.JSON(), "", strings.Repeat(" ", int(min(asFloat(args[0]), 10)))) == nil {
		return textNode(indented.String())
	}
	return textNode(string(v.JSON()))
}

func load(v strict.Node, _ []strict.Node) strict.Node {
	parsed, err := new(strict.JSONParser).Parse(strict.Pos{}, []byte(Print(v)))
	if err != nil {
		fail("the template loads a text that is not JSON")
	}
	return parsed
}
