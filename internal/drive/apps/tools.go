package apps

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/llm"
)

type object = map[string]any

// offerTools returns cfg's extra request fields, with spec's tools among them in the
// provider's own shape. That also makes them part of a recording's key.
func offerTools(cfg llm.Config, spec *dataset.Target) (json.RawMessage, error) {
	choice := spec.ToolChoice
	isName := slices.ContainsFunc(spec.Tools, func(t dataset.Tool) bool { return t.Name == choice })
	if !isName && !slices.Contains([]string{"", "auto", "required", "none"}, choice) {
		return nil, fmt.Errorf("tool_choice is %q; want auto, required, none or the name of one of the tools", choice)
	}
	shape := openAITools
	switch provider := naming.Provider(cfg.Model); {
	case provider == "anthropic", provider == "vertex" && strings.Contains(cfg.Model, "claude"):
		shape = anthropicTools
	case provider == "gemini", provider == "vertex":
		shape = geminiTools
	case provider == "bedrock" && choice == "none":
		return nil, errors.New("Bedrock has no tool_choice of none; remove the tools") //nolint:staticcheck // a name
	case provider == "bedrock":
		shape = bedrockTools
	}
	tools := slices.Clone(spec.Tools)
	for i := range tools {
		if tools[i].Parameters == nil {
			tools[i].Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
	}
	fields := shape(tools, choice, isName)
	var extra map[string]json.RawMessage
	_ = json.Unmarshal(cfg.Extra, &extra) // llm.New has checked it
	for _, key := range text.SortedKeys(extra) {
		if fields[key] != nil {
			return nil, fmt.Errorf("the model's extra has %s, which the target's tools set too; keep one", key)
		}
		fields[key] = extra[key]
	}
	return json.Marshal(fields)
}

// declare returns a tool's name and any description, with its schema under key.
func declare(t dataset.Tool, key string, schema any, canBeStrict bool) object {
	o := object{"name": t.Name, key: schema}
	if t.Description != "" {
		o["description"] = t.Description
	}
	if t.Strict && canBeStrict {
		o["strict"] = true
	}
	return o
}

func openAITools(tools []dataset.Tool, choice string, isName bool) object {
	var list []object
	for _, t := range tools {
		list = append(list, object{"type": "function", "function": declare(t, "parameters", t.Parameters, true)})
	}
	fields := object{"tools": list}
	if isName {
		fields["tool_choice"] = object{"type": "function", "function": object{"name": choice}}
	} else if choice != "" {
		fields["tool_choice"] = choice
	}
	return fields
}

func anthropicTools(tools []dataset.Tool, choice string, isName bool) object {
	var list []object
	for _, t := range tools {
		list = append(list, declare(t, "input_schema", t.Parameters, true))
	}
	fields := object{"tools": list}
	if isName {
		fields["tool_choice"] = object{"type": "tool", "name": choice}
	} else if choice != "" {
		fields["tool_choice"] = object{"type": strings.Replace(choice, "required", "any", 1)}
	}
	return fields
}

func geminiTools(tools []dataset.Tool, choice string, isName bool) object {
	var list []object
	for _, t := range tools {
		list = append(list, declare(t, "parametersJsonSchema", t.Parameters, false))
	}
	fields := object{"tools": []object{{"functionDeclarations": list}}}
	if isName {
		fields["toolConfig"] = object{"functionCallingConfig": object{"mode": "ANY", "allowedFunctionNames": []string{choice}}}
	} else if choice != "" {
		fields["toolConfig"] = object{"functionCallingConfig": object{"mode": strings.ToUpper(strings.Replace(choice, "required", "any", 1))}}
	}
	return fields
}

func bedrockTools(tools []dataset.Tool, choice string, isName bool) object {
	var list []object
	for _, t := range tools {
		list = append(list, object{"toolSpec": declare(t, "inputSchema", object{"json": t.Parameters}, true)})
	}
	config := object{"tools": list}
	if isName {
		config["toolChoice"] = object{"tool": object{"name": choice}}
	} else if choice != "" {
		config["toolChoice"] = object{strings.Replace(choice, "required", "any", 1): object{}}
	}
	return object{"toolConfig": config}
}

// withToolCalls returns a model whose replies are whole messages, for [readMessage].
func withToolCalls(m llm.Model) (llm.Model, error) {
	client, ok := m.(interface{ WithToolCalls() llm.Model })
	if !ok {
		return nil, errors.New("tools are offered only to a provider's model; remove them, or make the program the target")
	}
	return client.WithToolCalls(), nil
}

// readMessage returns the text and the tool calls of an assistant's message.
func readMessage(message string) (eval.Output, error) {
	var t eval.Transcript
	if err := t.UnmarshalJSON([]byte("[" + cmp.Or(message, "null") + "]")); err != nil {
		return eval.Output{}, fmt.Errorf("the model's message: %w", err)
	}
	return eval.Output{Answer: t.FinalText(), ToolCalls: append([]eval.ToolCall{}, t.ToolCalls()...)}, nil
}
