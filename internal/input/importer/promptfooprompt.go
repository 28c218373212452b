package importer

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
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
	// generates reports that it is one template which gives a list of messages, so
	// that they can be told apart only when it has been filled in.
	generates bool
	code      string // or else the function that writes it, as the runner names it
}

// A message is a role, its text and the addresses of any images.
type message struct {
	role, content string
	images        []string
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
		for _, source := range append([]string{m.content}, m.images...) {
			t, err := compile(source)
			if err != nil {
				return err
			}
			p.names = append(p.names, t.names...)
		}
	}
	cfg.prompts = append(cfg.prompts, p)
	return nil
}

// asChat returns the list of messages that n is, or that its text spells out.
func asChat(n strict.Node) (strict.Node, bool) {
	switch trimmed := strings.TrimSpace(n.Value); {
	case strings.HasPrefix(trimmed, "["):
		n, _ = new(strict.JSONParser).Parse(strict.Pos{}, []byte(trimmed))
	case strings.HasPrefix(trimmed, "- role:"):
		if parsed, err := strict.Parse("prompt.yaml", []byte(trimmed)); err == nil && !strings.Contains(trimmed, ": {{") {
			n = parsed
		}
	}
	return n, n.Kind == strict.List && len(n.Items) > 0 && first(&n.Items[0], "role") != nil
}

// messagesIn reads a prompt, which is text or chat messages in the shape of any provider.
func messagesIn(n strict.Node) (messages []message, _ error) {
	chat, ok := asChat(n)
	if !ok {
		return []message{{role: "user", content: str(&n)}}, nil
	}
	for _, item := range chat.Items {
		m := message{role: strings.NewReplacer("developer", "system", "model", "assistant").Replace(str(first(&item, "role")))}
		if !slices.Contains([]string{"system", "user", "assistant"}, m.role) || len(others(&item, "role", "content", "parts", "cache_control", "type")) > 0 {
			return nil, fmt.Errorf("it has a message that is more than text and images: %s", excerpt(&item))
		}
		var texts []string
		for _, part := range list(first(&item, "content", "parts")) {
			image := first(&part, "image_url", "image", "source", "inline_data", "inlineData")
			for image != nil && !image.Scalar() {
				image = first(image, "url", "data", "source", "bytes")
			}
			switch said := first(&part, "text"); {
			case part.Scalar():
				texts = append(texts, part.Value)
			case said != nil:
				texts = append(texts, str(said))
			case image != nil:
				m.images = append(m.images, image.Value)
			default:
				return nil, fmt.Errorf("it has a part that is neither text nor an image: %s", excerpt(&part))
			}
		}
		if m.content = strings.Join(texts, "\n"); m.images != nil && (m.role != "user" || slices.ContainsFunc(messages, func(m message) bool { return m.role == "user" })) {
			return nil, errors.New("it has an image that is not in the user's first message")
		}
		messages = append(messages, m)
	}
	if messages[len(messages)-1].role != "user" {
		return nil, errors.New("its messages do not end with one of the user")
	}
	return messages, nil
}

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

// attachedMark starts the text that stands for an attachment in a prompt or a variable.
const attachedMark = "[attached: "

var dataURL = text.LazyRegexp(`^data:[\w/+.-]*;base64,`)

// attachImages attaches the files that a test's variables name, and the images that its prompt spells out.
func (c promptfooCase) attachImages(messages []message) {
	toService := slices.ContainsFunc(c.cfg.providers, provider.isService) // whose body has the file's bytes
	keep := func(path string, err error) {
		if err != nil {
			c.block("an attachment: %v", err)
		} else {
			c.attachments = append(c.attachments, node(path))
		}
	}
	for _, v := range c.vars.Items {
		if f := c.test.files[v.Key]; f != "" && (c.cfg.prompts == nil && !toService || slices.ContainsFunc(c.cfg.prompts, func(p prompt) bool { return p.code != "" || slices.Contains(p.names, v.Key) })) {
			path, err := c.attach(f)
			c.vars.get(v.Key).Value = attachedMark + filepath.Base(path) + "]"
			if keep(path, err); f.is(".pdf") {
				c.note("a PDF is attached as it is, where promptfoo puts its text in the prompt")
			}
		}
	}
	for _, m := range messages {
		for _, address := range m.images {
			encoded := dataURL().ReplaceAllString(address, "")
			content, err := base64.StdEncoding.DecodeString(encoded)
			switch {
			case encoded == "", strings.HasPrefix(encoded, attachedMark): // it stands for a file
			case err != nil:
				c.block("its image is at an address; save it, and list the file under attachments: %s", strings.SplitN(address, "?", 2)[0])
			default:
				keep(c.keep("image"+imageExtension(content), "", content))
			}
		}
	}
}

func imageExtension(content []byte) string {
	for start, extension := range map[string]string{"\x89PNG": ".png", "GIF8": ".gif", "RIFF": ".webp", "%PDF": ".pdf"} {
		if strings.HasPrefix(string(content), start) {
			return extension
		}
	}
	return ".jpg"
}

// translate returns a template in Assay's form. What that cannot say is filled in for
// each case, and kept in its metadata under a key that starts with kind.
func (cfg *config) translate(source, kind string, refer func(string) string) string {
	if t, err := compile(source); err == nil {
		translated, ok := t.translate(func(name string) (string, bool) {
			return refer(name), !slices.ContainsFunc(cfg.tests, func(t test) bool {
				v := t.vars.get(name)
				return v != nil && v.Kind == strict.List || v == nil && name == "_conversation" || kind == bodyKind && t.files[name] != ""
			})
		})
		if ok {
			for _, name := range t.names {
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
		cfg.note("a template with logic or filters was filled in for each case, as its metadata.%s", cfg.derived[i].Key)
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
	if content := str(messages[0].Get("content")); len(messages) == 1 && strings.Contains(content, "{{") {
		return object("prompt", content), nil
	}
	return object("messages", messages), nil
}
