package judge

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/text"
)

// These build the subset of JSON Schema that every provider accepts. Order
// matters: a model writes properties as they are listed, so a reason comes
// before its verdict.
const (
	stringSchema  = `{"type":"string"}`
	numberSchema  = `{"type":"number"}`
	booleanSchema = `{"type":"boolean"}`
)

func array(items string) string { return `{"type":"array","items":` + items + `}` }

func enum(values ...string) string {
	return `{"type":"string","enum":["` + strings.Join(values, `","`) + `"]}`
}

// choice returns which of the values a reply gave. A provider may change an
// enum's letter case.
func choice(name, got string, values ...string) (string, error) {
	for _, v := range values {
		if strings.EqualFold(got, v) {
			return v, nil
		}
	}
	return "", fmt.Errorf("%s is %s, not one of %s", name, text.Quote(got), strings.Join(values, ", "))
}

type property struct{ name, schema string }

func object(properties ...property) string {
	names, members := make([]string, len(properties)), make([]string, len(properties))
	for i, p := range properties {
		name, _ := jsontext.AppendQuote(nil, p.name) // the only error is invalid UTF-8, which it replaces
		names[i], members[i] = string(name), string(name)+":"+p.schema
	}
	return `{"type":"object","properties":{` + strings.Join(members, ",") +
		`},"required":[` + strings.Join(names, ",") + `],"additionalProperties":false}`
}

func schema(properties ...property) json.RawMessage { return json.RawMessage(object(properties...)) }
