package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// markGenerators finds the prompts that are text as written, and messages once filled in.
func (cfg *config) markGenerators() {
	for i, p := range cfg.prompts {
		if len(p.messages) != 1 || !strings.ContainsAny(p.messages[0].content[:min(len(p.messages[0].content), 1)], "[{-") {
			continue
		}
		cfg.prompts[i].generates = slices.ContainsFunc(cfg.tests, func(t test) bool {
			filled, _ := cfg.fill(t, p.messages[0].content)
			_, isChat := asChat(node(filled))
			return isChat
		})
	}
}

// fill renders part of a prompt for a test. As in promptfoo, a variable with no value is left out.
func (cfg *config) fill(t test, source string) (string, error) {
	compiled, ok := cfg.compiled[source]
	if !ok {
		var err error
		if compiled, err = compile(source); err != nil {
			return "", err
		}
		cfg.compiled[source] = compiled
	}
	filled, undefined, err := t.vars.fill(compiled)
	for _, name := range undefined {
		cfg.note("some tests have no %s for the prompt, so nothing takes its place, as in promptfoo", name)
	}
	return filled, err
}

// filled returns p's messages for a test, with its prefix and suffix.
func (cfg *config) filled(t test, p prompt) (messages []message, err error) {
	if p.code != "" {
		return nil, errors.New("its prompt is a function, which only a target can run; name one with prompt_command")
	}
	for _, m := range p.messages {
		m.images = slices.Clone(m.images)
		for _, source := range append([]*string{&m.content}, pointers(m.images)...) {
			if *source, err = cfg.fill(t, *source); err != nil {
				return nil, err
			}
		}
		messages = append(messages, m)
	}
	if p.generates {
		if messages, err = messagesIn(node(messages[0].content)); err != nil {
			return nil, fmt.Errorf("its prompt: %w", err)
		}
	}
	last := &messages[len(messages)-1]
	last.content = str(first(&t.options, "prefix")) + last.content + str(first(&t.options, "suffix"))
	return messages, nil
}

func pointers(texts []string) (all []*string) {
	for i := range texts {
		all = append(all, &texts[i])
	}
	return all
}

// translate returns a template in Assay's form. What that cannot say is filled in for
// each case, and kept in its metadata under a key that starts with kind.
func (cfg *config) translate(source, kind string, refer func(string) string) string {
	if t, err := compile(source); err == nil {
		translated, ok := t.Translate(func(name string) (string, bool) {
			return refer(name), !slices.ContainsFunc(cfg.tests, func(t test) bool {
				v := t.vars.get(name)
				return v != nil && v.Kind == strict.List || v == nil && name == "_conversation" || kind == bodyKind && t.files[name] != ""
			})
		})
		if ok {
			for _, name := range t.Names {
				cfg.required[name] = cfg.required[name] || refer(name) != "{{input}}"
			}
			return translated
		}
	}
	return cfg.derive(source, kind)
}

// derive has a template filled in for each case, and returns the variable that holds the result.
func (cfg *config) derive(source, kind string) string {
	i := slices.IndexFunc(cfg.derived, func(n strict.Node) bool { return n.Value == source })
	if i < 0 {
		i, cfg.derived = len(cfg.derived), append(cfg.derived, strict.Node{Key: fmt.Sprintf("%s_%d", kind, len(cfg.derived)+1), Value: source})
		cfg.note("a template that a target cannot take was filled in for each case, as its metadata.%s", cfg.derived[i].Key)
	}
	return "{{metadata." + cfg.derived[i].Key + "}}"
}

// promptKeys returns the keys of a target that give it p.
func (cfg *config) promptKeys(p prompt, to provider) (strict.Node, error) {
	if cfg.inlined {
		return object(), nil
	} else if p.code != "" {
		command, err := cfg.command("prompt", p.code, "--config", string(new(object("id", to.id, "label", to.label)).JSON()))
		return object("prompt_command", command), err
	}
	var messages []strict.Node
	for _, m := range p.messages {
		messages = append(messages, object("role", m.role, "content", textNode(cfg.translate(m.content, "prompt", cfg.refer))))
	}
	if last := len(messages) - 1; p.inText == nil && len(cfg.prompts) > 1 { // a target may leave the input out only if it says the same
		messages[last] = with(messages[last], "content", cfg.derive(p.messages[last].content, "prompt"))
	}
	if content := str(messages[0].Get("content")); len(messages) == 1 && strings.Contains(content, "{{") {
		return object("prompt", content), nil
	}
	return object("messages", messages), nil
}
