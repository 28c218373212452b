package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// UnmarshalJSON reads a message list in any of the shapes that [Transcript] names.
func (t *Transcript) UnmarshalJSON(data []byte) error {
	var items []jsontext.Value
	if decode(data, &items) != nil {
		return errors.New("want a list of messages")
	}
	if items == nil {
		return nil
	}
	*t = make(Transcript, len(items))
	for i, item := range items {
		var w wire
		err := decode(item, &w)
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
			err = fmt.Errorf("the value at %q is not of the kind that providers send", wrong.JSONPointer)
		}
		if err == nil {
			(*t)[i], err = w.message()
		}
		if err != nil {
			return fmt.Errorf("message %d: %w", i+1, err)
		}
	}
	t.nameResults()
	return nil
}

// decode takes functionCall and function_call alike, as Gemini does.
func decode(data []byte, v any) error {
	return json.Unmarshal(data, v, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
}

// A wire has the fields that any provider gives to a message, a part of one, a
// call or a result. Their shapes do not clash, so nothing has to guess the provider.
type wire struct {
	Role, Type, ID, Name   string
	CallID                 string
	ToolCallID, ToolUseID  string
	Text, Refusal          string
	Thought, IsError       bool
	Content, Output        jsontext.Value
	Arguments, Args, Input jsontext.Value
	Response               jsontext.Value
	Parts, ToolCalls       []wire
	ToolResults            []ToolResult
	Function, Custom       *wire
	FunctionCall           *wire
	FunctionResponse       *wire
	Other                  map[string]jsontext.Value `json:",embed"`
}

func (w wire) message() (m Message, err error) {
	switch m.Role = strings.ToLower(w.Role); m.Role {
	case "user", "assistant", "system":
	case "model":
		m.Role = "assistant"
	case "developer":
		m.Role = "system"
	case "tool", "function":
		m.Role = "tool"
		if w.ToolResults == nil && w.Parts == nil {
			m.Results = []ToolResult{w.result()}
			return m, nil
		}
	case "":
		if w.Type != "" { // an item of the Responses API
			m.Role = "assistant"
			if err = m.addParts(w); len(m.Results) > 0 {
				m.Role = "tool"
			}
			return m, err
		}
		if m.Role = "user"; w.Parts == nil { // Gemini may leave the user's role out
			return m, errors.New("it has no role")
		}
	default:
		return m, fmt.Errorf("the role %q is not system, user, assistant or tool", w.Role)
	}
	// Providers add keys freely, but these must not read as a turn in which nothing was done.
	empty := w.Content == nil && w.Parts == nil && w.ToolCalls == nil && w.ToolResults == nil && w.FunctionCall == nil && w.Type == ""
	for _, key := range slices.Sorted(maps.Keys(w.Other)) {
		if lower := strings.ToLower(key); w.Other[key].Kind() != 'n' && (empty || strings.Contains(lower, "cal") && w.Other[key].Kind() == '[' && w.ToolCalls == nil) {
			return m, fmt.Errorf("unknown key %q; a message has content, parts or tool_calls", key)
		}
	}
	parts, err := partsOf(w.Content)
	if err != nil {
		return m, err
	}
	parts = append(append(parts, w.Parts...), wire{Text: cmp.Or(w.Text, w.Refusal)}, wire{FunctionCall: w.FunctionCall})
	for _, call := range w.ToolCalls {
		parts = append(parts, wire{FunctionCall: &call})
	}
	m.Results = w.ToolResults
	err = m.addParts(parts...)
	if m.Role == "user" && m.Text == "" && len(m.Results) > 0 {
		m.Role = "tool"
	} else if m.Role == "tool" && len(m.Results) == 0 {
		m.Results, m.Text = []ToolResult{{Content: m.Text}}, ""
	}
	return m, err
}

// partsOf reads content, which is text or a list of parts.
func partsOf(content jsontext.Value) (parts []wire, err error) {
	switch content.Kind() {
	case 0, 'n':
		return nil, nil
	case '[':
		if decode(content, &parts) != nil {
			return nil, errors.New("its content is not text or a list of parts")
		}
		return parts, nil
	}
	return []wire{{Text: plainText(content)}}, nil
}

func (m *Message) addParts(parts ...wire) error {
	var texts []string
	for _, p := range parts {
		switch {
		case p.FunctionCall != nil:
			m.Calls = append(m.Calls, p.FunctionCall.call())
		case p.Type == "tool_use" || p.Type == "function_call" || p.Type == "custom_tool_call" || p.Type == "mcp_call" || p.Type == "mcp_tool_use":
			m.Calls = append(m.Calls, p.call())
		case p.FunctionResponse != nil:
			m.Results = append(m.Results, p.FunctionResponse.result())
		case p.Type == "tool_result" || p.Type == "function_call_output" || p.Type == "custom_tool_call_output" || p.Type == "mcp_tool_result":
			m.Results = append(m.Results, p.result())
		case p.Thought || p.Type == "reasoning" || strings.HasSuffix(p.Type, "thinking"):
		case p.Text != "" || p.Refusal != "":
			texts = append(texts, p.Text+p.Refusal)
		case m.Role != "assistant" && p.Type != "" && !strings.HasSuffix(p.Type, "text"):
			texts = append(texts, "["+p.Type+"]")
		}
	}
	m.Text = strings.Join(texts, "\n")
	for _, call := range m.Calls {
		if call.Name == "" {
			return errors.New("a tool call has no name")
		}
	}
	return nil
}

func (w wire) call() ToolCall {
	id := cmp.Or(w.CallID, w.ID)
	w = *cmp.Or(w.Function, w.Custom, &w)
	args := first(w.Arguments, w.Args, w.Input)
	if text := jsontext.Value(strings.TrimSpace(plainText(args))); len(text) == 0 {
		args = jsontext.Value("{}")
	} else if text.Compact() == nil && text.Kind() == '{' {
		args = text
	}
	return ToolCall{ID: id, Name: w.Name, Args: []byte(args)}
}

func (w wire) result() ToolResult {
	content := first(w.Content, w.Output, w.Response)
	r := ToolResult{ID: cmp.Or(w.ToolCallID, w.ToolUseID, w.CallID, w.ID), Name: w.Name, Content: plainText(content), IsError: w.IsError}
	var m Message
	if parts, err := partsOf(content); err == nil && len(parts) > 0 && parts[0].Type == "text" && m.addParts(parts...) == nil {
		r.Content = m.Text
	}
	return r
}

func first(values ...jsontext.Value) jsontext.Value {
	for _, v := range values {
		if len(v) > 0 && v.Kind() != 'n' {
			return v
		}
	}
	return nil
}

// plainText returns the text of a JSON string, and any other value as it is.
func plainText(v jsontext.Value) string {
	if v.Kind() != '"' {
		return string(v)
	}
	text, _ := jsontext.AppendUnquote(nil, v) // the only error is invalid UTF-8, which it replaces
	return string(text)
}
