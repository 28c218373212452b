package importer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// A prompt is one of a config's prompts.
type prompt struct {
	label    string
	given    bool         // whether the label is the user's own
	config   *strict.Node // settings that it adds to each provider's
	messages []message    // its messages as templates
	names    []string     // the variables that they use
	inText   []string     // those of names that are not only in an image
	// generates reports that it is one template which gives a list of messages, so
	// that they can be told apart only when it has been filled in.
	generates bool
	code      string // or else the function that writes it, as the runner names it
}

// readPrompts reads a list of prompts, or a mapping of them to their labels.
func (cfg *config) readPrompts(n *strict.Node) {
	prompts := list(n)
	if n != nil && n.Kind == strict.Map && !n.Has("raw", "id") {
		prompts = nil
		for _, item := range n.Items {
			entry := object("id", item.Key, "label", item.Value)
			entry.Line = item.Line
			prompts = append(prompts, entry)
		}
	}
	for _, entry := range prompts {
		from := len(cfg.prompts)
		if err := cfg.readPrompt(cmp.Or(first(&entry, "raw", "id"), &entry)); err != nil {
			cfg.lose(cfg.file, &entry, "a prompt: %v", err)
		}
		for i := from; i < len(cfg.prompts); i++ {
			p := &cfg.prompts[i]
			if p.config = first(&entry, "config"); first(&entry, "label") != nil {
				p.label, p.given = str(first(&entry, "label")), true
			}
			p.label = cmp.Or(p.label, fmt.Sprint("prompt ", i+1))
		}
	}
}

var divider = text.LazyRegexp(`(?m)^---[ \t]*$`)

func (cfg *config) readPrompt(n *strict.Node) error {
	ref := n.Value
	isPath := isReference(ref) || !strings.ContainsAny(ref, " \n{") && (strings.ContainsAny(strings.TrimRight(ref, "."), "/*") || isCode(ref) || file(ref).is(structured+" .txt .md .j2 .csv"))
	if !isPath {
		return cfg.addPrompt("", *n)
	}
	files, err := cfg.matches(ref)
	for _, f := range files {
		_, function := splitFunction(ref)
		err = errors.Join(err, cfg.promptsIn(f, function))
	}
	return err
}

func (cfg *config) promptsIn(f file, function string) error {
	label := strings.TrimSuffix(filepath.Base(string(f)), filepath.Ext(string(f)))
	switch {
	case f.is(".py") && function == "":
		return fmt.Errorf("%s is a script and not a function; name one, as in %[1]s:write", f)
	case f.is(runnable):
		cfg.prompts = append(cfg.prompts, prompt{label: cmp.Or(strings.TrimPrefix(function, ":"), label), code: cfg.inPlace(f, function)})
		return nil
	case f.is(anyCode + " .csv .jsonl"):
		return fmt.Errorf("%s is of a kind that is not read; give each prompt a text file", f)
	}
	source, err := f.text()
	if err != nil {
		return err
	}
	if content, err := cfg.read(f); err == nil && f.is(structured) && !content.Scalar() {
		if content, err = cfg.inline(f, content); err != nil {
			return err
		}
		return cfg.addPrompt(label, content)
	}
	parts := []string{source}
	if f.is(".txt") {
		parts = divider().Split(source, -1)
	}
	for _, part := range parts {
		if !text.Blank(part) {
			err = errors.Join(err, cfg.addPrompt(label, node(strings.TrimSpace(part))))
		}
	}
	return err
}

func (cfg *config) addPrompt(label string, n strict.Node) error {
	messages, err := messagesIn(n)
	if err != nil {
		return err
	}
	p := prompt{label: label, messages: messages}
	for _, m := range messages {
		for i, source := range append([]string{m.content}, m.images...) {
			t, err := compile(source)
			if err != nil {
				return err
			}
			if p.names = append(p.names, t.Names...); i == 0 {
				p.inText = append(p.inText, t.Names...)
			}
		}
	}
	cfg.prompts = append(cfg.prompts, p)
	return nil
}
