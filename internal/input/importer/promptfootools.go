package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// tools converts the functions that the model is offered, in any provider's shape.
func (m *model) tools() error {
	shape := strings.Replace(m.protocol, "bedrock", "anthropic", 1)
	if first(&m.settings, "functions") != nil {
		shape = "function"
	}
	var functions, hosted []strict.Node
	for _, entry := range flatten(slices.Concat(list(m.take("tools", "functions")), list(first(first(&m.settings, "toolConfig"), "tools")))) {
		for _, tool := range list(cmp.Or(first(&entry, "function", "functionDeclarations", "toolSpec"), &entry)) {
			schema := first(&tool, "parameters", "input_schema")
			switch kind := str(first(&tool, "type")); {
			case first(&tool, "name") != nil && (kind == "" || kind == "function" || kind == "custom"):
				functions = append(functions, object("name", first(&tool, "name"), "description", first(&tool, "description"),
					"parameters", lowerTypes(node(cmp.Or(first(schema, "json"), schema))), "strict", isTrue(first(&tool, "strict"))))
			case m.protocol == "gemini" && !tool.Scalar(): // such as a search, which the provider runs
				hosted = append(hosted, tool)
			default:
				return fmt.Errorf("%s is not a function's description", excerpt(&tool))
			}
		}
	}
	choice := m.take("tool_choice", "function_call")
	switch {
	case functions == nil:
		m.extra = with(m.extra, "tools", hosted)
		return nil
	case hosted != nil:
		return errors.New("they mix functions with tools that the provider runs")
	case m.protocol == "bedrock":
		if chosen := members(first(m.take("toolConfig"), "toolChoice")); len(chosen) > 0 {
			choice = cmp.Or(first(&chosen[0], "name"), new(node(chosen[0].Key)))
		}
	}
	name := str(cmp.Or(first(first(choice, "function"), "name"), first(choice, "name", "type"), choice))
	if name == "any" {
		name = "required"
	}
	m.keys, m.callShape = with(m.keys, "tools", functions, "tool_choice", name), shape
	return nil
}

// flatten returns items with each list among them replaced by its own items.
func flatten(items []strict.Node) (flat []strict.Node) {
	for _, item := range items {
		flat = append(flat, item.AsList()...)
	}
	return flat
}

// lowerTypes turns one of Google's schemas, whose types are in capitals, into a JSON Schema.
func lowerTypes(n strict.Node) strict.Node {
	return edit(n, func(n *strict.Node) {
		if n.Key == "type" && n.Kind == strict.Text {
			n.Value = strings.ToLower(n.Value)
		}
	})
}

// offeredTools returns the tools of the first provider that has any.
func (cfg *config) offeredTools() []strict.Node {
	for _, p := range cfg.providers {
		settings, _ := cfg.inline(cfg.file, p.settings)
		if m := (&model{config: cfg, protocol: "openai", settings: settings}); m.tools() == nil && m.callShape != "" {
			return list(first(&m.keys, "tools"))
		}
	}
	return nil
}

// validCalls returns a check that there are tool calls, and that each fits its tool's schema.
func (a *assertion) validCalls() (strict.Node, error) {
	var choices []strict.Node
	for _, tool := range a.cfg.offeredTools() {
		choices = append(choices, object("required", texts([]string{"name", "args"}),
			"properties", object("name", object("const", tool.Get("name")), "args", tool.Get("parameters"))))
	}
	if choices == nil {
		return strict.Node{}, errors.New("no provider has tools")
	}
	a.flags = append(a.flags, "--list", "calls")
	converted, err := schemaCheck(object("type", "array", "minItems", 1.0, "items", object("anyOf", choices)))
	return with(converted, "name", "valid_calls"), err
}
