package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// A message is a role, its text and the addresses of any images.
type message struct {
	role, content string
	images        []string
}

func (m message) node() strict.Node { return object("role", m.role, "content", textNode(m.content)) }

// wholePrompt returns the text that promptfoo gives a provider.
func wholePrompt(messages []message) string {
	if len(messages) == 1 {
		return messages[0].content
	}
	var all []strict.Node
	for _, m := range messages {
		all = append(all, m.node())
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, new(node(all)).JSON(), "", "  ") // it is valid
	return indented.String()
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
