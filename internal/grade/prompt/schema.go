package prompt

import (
	"encoding/json"
	"fmt"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// The schemas of scalars. This file builds only the subset of JSON Schema that
// every provider accepts.
const (
	String  = `{"type":"string"}`
	Number  = `{"type":"number"}`
	Integer = `{"type":"integer"}`
	Boolean = `{"type":"boolean"}`
)

// Array returns the schema of a list.
func Array(items string) string { return `{"type":"array","items":` + items + `}` }

// Enum returns the schema of a string that must be one of the values.
func Enum(values ...string) string {
	return `{"type":"string","enum":["` + strings.Join(values, `","`) + `"]}`
}

// Choice returns the value that got matches, or an error. It ignores letter case,
// which a provider may change in an enum.
func Choice(name, got string, values ...string) (string, error) {
	for _, v := range values {
		if strings.EqualFold(got, v) {
			return v, nil
		}
	}
	return "", fmt.Errorf("%s is %s, not one of %s", name, wording.Quote(got), strings.Join(values, ", "))
}

// A Property is one member of an object.
type Property = struct{ Name, Schema string }

// Object returns the schema of an object that has all these properties and no
// others. A model writes them in this order, so put a reason before its verdict.
func Object(properties ...Property) string {
	names, members := make([]string, len(properties)), make([]string, len(properties))
	for i, p := range properties {
		name := strict.AppendQuote(nil, p.Name)
		names[i], members[i] = string(name), string(name)+":"+p.Schema
	}
	return `{"type":"object","properties":{` + strings.Join(members, ",") +
		`},"required":[` + strings.Join(names, ",") + `],"additionalProperties":false}`
}

// Schema is [Object] for a whole reply.
func Schema(properties ...Property) json.RawMessage { return json.RawMessage(Object(properties...)) }

// Within returns an error if a number in a reply is missing, or not between lo and hi.
func Within(name string, value *float64, lo, hi float64) error {
	if value == nil {
		return fmt.Errorf("it has no number for %s", name)
	}
	if *value < lo || *value > hi {
		return fmt.Errorf("%s is %v, outside %v to %v", name, *value, lo, hi)
	}
	return nil
}
