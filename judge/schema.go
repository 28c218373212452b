package judge

import (
	"encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// These build the subset of JSON Schema that every provider accepts. Order
// matters: a model writes properties as they are listed, so a reason comes
// before its verdict.
const (
	stringSchema = `{"type":"string"}`
	numberSchema = `{"type":"number"}`
)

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
