package prompt

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/wording"
)

// These build the subset of JSON Schema that every provider accepts. Order
// matters: a model writes properties as they are listed, so a reason comes
// before its verdict.
const (
	String  = `{"type":"string"}`
	Number  = `{"type":"number"}`
	Boolean = `{"type":"boolean"}`
)

// Array returns the schema of a list.
func Array(items string) string { return `{"type":"array","items":` + items + `}` }

// Enum returns the schema of one of the values.
func Enum(values ...string) string {
	return `{"type":"string","enum":["` + strings.Join(values, `","`) + `"]}`
}

// Choice returns which of the values a reply gave. A provider may change an
// enum's letter case.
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

// Object requires all its properties, and allows no others.
func Object(properties ...Property) string {
	names, members := make([]string, len(properties)), make([]string, len(properties))
	for i, p := range properties {
		name, _ := jsontext.AppendQuote(nil, p.Name) // the only error is invalid UTF-8, which it replaces
		names[i], members[i] = string(name), string(name)+":"+p.Schema
	}
	return `{"type":"object","properties":{` + strings.Join(members, ",") +
		`},"required":[` + strings.Join(names, ",") + `],"additionalProperties":false}`
}

// Schema is [Object] for a whole reply.
func Schema(properties ...Property) json.RawMessage { return json.RawMessage(Object(properties...)) }

// Within says why a number in a reply is not from lo to hi.
func Within(name string, value *float64, lo, hi float64) error {
	if value == nil {
		return fmt.Errorf("it has no number for %s", name)
	}
	if *value < lo || *value > hi {
		return fmt.Errorf("%s is %v, outside %v to %v", name, *value, lo, hi)
	}
	return nil
}
