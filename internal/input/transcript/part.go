package transcript

import (
	"cmp"
	"strings"
)

// typeOf returns the member that holds n's type, if any.
func typeOf(n *node) *node {
	if typ := n.label("type", "partkind"); typ != nil {
		return typ
	}
	// pydantic-ai puts the type under "kind", but apps use that key too, so only known
	// values count.
	typ := n.label("kind")
	if _, known := types[typ.text()]; known || messageTypes[typ.text()] != "" {
		return typ
	}
	return nil
}

// kindOf returns the kind of a part of the given type, and whether that is known.
func kindOf(n *node, typ string) (kind, bool) {
	k, known := types[typ]
	switch {
	case typ == "":
		return kind{}, true
	case uiToolName(n, typ) != "":
		return kind{class: toolCall}, true
	case known && k.class != toolCall && k.class != toolResult:
		return k, true
	case strings.HasPrefix(typ, "data-"): // what an app adds to Vercel's UI messages
		return kind{class: attachment}, true
	}
	if holdsByType(n, typ) && n.label(nameKeys...) == nil {
		return kind{}, true
	}
	return k, known
}

// holdsByType reports whether n's type just names the key that holds the real part.
func holdsByType(n *node, typ string) bool {
	for m := range n.children() {
		if m.isObject() && holders[m.key].class != untyped {
			return m.key == fold(typ)
		}
	}
	return false
}

// declaredKind returns the kind of the call or result that n holds, or else that of its type.
func declaredKind(n *node) kind {
	if !n.isObject() {
		return kind{}
	}
	for m := range n.children() {
		if k := holders[m.key]; (k.class == toolCall || k.class == toolResult) && m.isObject() {
			return k
		}
	}
	k, _ := kindOf(n, typeOf(n).text())
	return k
}

// uiToolName returns NAME for a part of Vercel's UI messages whose type is tool-NAME.
func uiToolName(n *node, typ string) string {
	name, ok := strings.CutPrefix(typ, "tool-")
	if !ok || n.get("state", "input") == nil || n.get("toolinvocation") != nil {
		return ""
	}
	// A tool named "result" gives the type tool-result, so only the keys distinguish
	// it from a real result.
	if _, listed := types[typ]; listed && (n.get("state") == nil || n.get("toolname") != nil) {
		return ""
	}
	return name
}

// part reads a part of a message.
func (r *reader) part(n *node) {
	switch {
	case n.kind() == 'n':
		return
	case n.isString():
		r.sayBlock(n.take())
		return
	case !n.isObject():
		r.refuseKind(n, "text or an object")
		return
	}
	typ := r.open(n).takeType()
	k, known := kindOf(n, typ)
	switch {
	case typ == "non_standard" && n.get("value").isObject(): // LangChain's envelope for a provider's own part
		r.part(n.get("value"))
	case typ == "item_reference":
		r.refuse(n, "an item_reference stands for an item that is not here; give the item itself")
	case !known:
		r.refuse(n, "unknown type %q, which may hold a call or something said; rewrite it as text, a call or a result, or leave it out", typ)
	default:
		r.partOfKind(n, k, typ)
	}
}

// partOfKind reads n as a part of kind k, and then any parts nested under its keys.
func (r *reader) partOfKind(n *node, k kind, typ string) {
	if n.get("thought").isTrue() && k.class != toolCall && k.class != toolResult {
		k = kind{class: reasoning}
	}
	if typ == "retry-prompt" && n.get("toolname") == nil { // with no tool name, it is feedback on text and not a tool's result
		k = kind{class: speech, role: user}
	}
	outer := r.role
	if k.class != note {
		r.role = cmp.Or(k.role, outer)
		r.speaker(r.role)
	}
	switch k.class {
	case untyped:
		r.untypedPart(n)
	case speech:
		r.speech(n)
	case attachment:
		r.attachment(n, typ)
		if strings.HasPrefix(typ, "data-") { // the user may see this data, so it counts as said
			r.say(n.get("data").text())
		}
	case toolCall:
		r.speech(n)
		r.call(n, k, typ)
	case toolResult:
		r.result(n, k, typ)
	case reasoning:
		r.reasoning(n)
	case note:
		r.note(n, k, typ)
	}
	r.heldParts(n)
	r.role = outer
}

// untypedPart reads the text and attachments of a part with no type. If the part
// has no known key, its other keys are errors.
func (r *reader) untypedPart(n *node) {
	known := n.has("text", "refusal")
	if known {
		r.speech(n)
	}
	if data := n.get("data").mark(skipped); data != nil && !known { // Genkit's structured answer, unless it is there as text
		known = true
		r.say(data.text())
	}
	for m := range n.children() {
		k, holds := holders[m.key]
		known = known || holds && m.kind() != 'n'
		if k.class == attachment && m.hasText {
			r.attachment(m, m.name)
		}
	}
	if !known {
		r.refuseUnknownKeys(n, "a part has a type, text, a call or a result")
	}
}

func (r *reader) speech(n *node) {
	switch text := n.get("text"); {
	case n.get("thought").isTrue():
		text.mark(skipped)
	case n.key == "guardcontent" && text.isObject():
		r.speech(r.open(text))
	default:
		r.sayBlock(r.takeString(text))
	}
	r.say(r.takeString(n.get("refusal")))
	r.say(r.takeString(n.get("transcript")))
	for _, key := range []string{"content", "parts"} {
		if content := n.get(key); content.isString() {
			r.sayBlock(content.take())
		} else if content.isList() {
			r.each(content, r.part)
		}
	}
}

// attachment adds an attachment's text or transcript to the message, or else its
// name in brackets.
func (r *reader) attachment(n *node, name string) {
	n.mark(skipped)
	r.say(cmp.Or(n.label("text", "transcript").take(), "["+name+"]"))
}

func (r *reader) reasoning(n *node) {
	r.draft.joinable = false
	r.say(r.takeString(n.get("refusal")))
	for m := range n.mark(skipped).children() {
		// Reasoning may spell out a call, so mark it as read to keep it from being taken for one.
		if m.isString() && (m.key == "text" || m.key == "thinking" || m.key == "reasoning" || m.key == "content") {
			m.take()
		}
	}
}

func (r *reader) note(n *node, k kind, typ string) {
	for _, key := range k.keys {
		n.get(key).mark(skipped)
	}
	if k.role != "" && r.draft.isEmpty() {
		r.draft.Role = k.role
	}
	if typ == "step-start" {
		r.draft.joinable = false
	}
}

// heldParts reads the parts that n holds under the keys in holders.
func (r *reader) heldParts(n *node) {
	for m := range n.children() {
		if m.state != unread || m.kind() == 'n' || isUnset(m) {
			continue
		}
		switch k, holds := holders[m.key]; {
		case !holds, k.class == attachment:
		case k.class == reasoning && m.isString():
			m.take()
			r.draft.joinable = false
		case m.isObject():
			r.partOfKind(r.open(m), k, "")
		case k.class == toolCall || k.class == toolResult:
			r.refuseKind(m, "an object")
		}
	}
}

// isUnset reports whether m is a zero value, such as the function_call in each of openai-go's messages.
func isUnset(m *node) bool { return !m.hasText && (!m.isObject() || m.parent.has("role")) }

// open prepares an object for reading, and marks it as opened.
func (r *reader) open(n *node) *node {
	if n.state != unread {
		return n
	}
	flattenUnions(n)
	// If a key has two spellings, only one is read. For these keys the other would
	// pass as metadata, so reject it here.
	for _, key := range []string{"role", "type", "name"} {
		first := n.get(key)
		for m := range n.children() {
			if m.key == key && m != first && m.hasText {
				r.refuse(n, "the key %q is given twice, once as %q; remove one", first.name, m.name)
			}
		}
	}
	return n.mark(opened)
}
