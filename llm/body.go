package llm

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// inPrompt is the SchemaIn of a model that is only told of a schema.
const inPrompt = "prompt"

// placeSchema moves req's schema to its instructions, if cfg asks for that.
func (cfg Config) placeSchema(req Request) Request {
	if cfg.SchemaIn == inPrompt && req.Schema != nil {
		req.System = strings.TrimSpace(req.System + "\n\nReply with only a JSON value that satisfies this JSON Schema:\n" + string(req.Schema))
		req.Schema = nil
	}
	return req
}

// marshal returns the bytes of a request's body.
func (cfg Config) marshal(body any) ([]byte, error) {
	data, err := json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil && cfg.Extra != nil {
		return merge(data, cfg.Extra)
	}
	return data, err
}

// unmarshal accepts invalid UTF-8, which real servers send and which affects no verdict.
func unmarshal(data []byte, v any) error {
	return json.Unmarshal(data, v, jsontext.AllowInvalidUTF8(true))
}

// merge merges the JSON object over into base. Members stay as raw JSON, so that a
// schema keeps the order of its properties.
func merge(base, over []byte) ([]byte, error) {
	var members, more map[string]jsontext.Value
	if jsontext.Value(base).Kind() != '{' || jsontext.Value(over).Kind() != '{' {
		return over, nil
	}
	err := errors.Join(json.Unmarshal(base, &members), json.Unmarshal(over, &more))
	for name, value := range more {
		if err == nil {
			members[name], err = merge(members[name], value)
		}
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(members, json.Deterministic(true))
}
