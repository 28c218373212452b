package evalkit

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// DataText returns a structured answer as JSON, or "" if there is none.
func DataText(data any) (string, error) {
	encoded, err := encode("Data", data)
	return string(encoded), err
}

// Snapshot returns a state as a [json.RawMessage], which the app can no longer change, or nil if there is none.
func Snapshot(state any) (any, error) {
	encoded, err := encode("State", state)
	if encoded == nil {
		return nil, err
	}
	return encoded, nil
}

func encode(field string, v any) (json.RawMessage, error) {
	if v == nil {
		return nil, nil
	}
	var b bytes.Buffer
	enc := json.NewEncoder(&b) // encoding/json v1, whose rules the user's types are written for
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, fmt.Errorf("the output's %s cannot be read as JSON (%w); remove that value, or tag its field `json:\"-\"`", field, err)
	}
	if b.String() == "null\n" {
		return nil, nil
	}
	return bytes.TrimSpace(b.Bytes()), nil
}
