package transcript

import (
	"cmp"
	"strings"
)

// item reads an item of the list: a message, or a part that stands alone as in the Responses API.
func (r *reader) item(n *node) {
	if !n.isObject() {
		r.refuseKind(n, "an object with a role and content")
		return
	}
	n, role := r.unwrap(n, "")
	typ := typeOf(n).text()
	k, _ := kindOf(n, typ)
	switch {
	case typ == "result" && role == "" && n.get("subtype") != nil:
		r.summary(n)
	case role != "" && (typ == "" || isLabelled(n, k)):
		r.message(n, role)
	case typ == "" && n.get("parts") != nil: // Gemini may leave the user's role out
		r.message(n, user)
	case typ == "":
		r.refuse(n, "it has no role; give it one of system, user, assistant and tool")
	default:
		r.loosePart(n, cmp.Or(role, k.role), typ)
	}
}

// isLabelled reports whether n is a message whose type is only an app's own label, such as "answer".
func isLabelled(n *node, k kind) bool {
	switch k.class {
	case toolResult, reasoning:
		return false
	case toolCall:
		return n.get("toolcalls", "functioncall") != nil
	}
	return n.get("content", "parts", "toolcalls", "functioncall") != nil
}

// unwrap returns the message inside any wrapper objects of LangChain or the Claude Agent
// SDK, and its role. It leaves the type unread unless that is the type of a message.
func (r *reader) unwrap(n *node, role string) (*node, string) {
	r.open(n)
	if given := n.get("role"); !given.isEmpty() {
		known, ok := roles[strings.ToLower(given.text())]
		if !ok {
			r.refuse(n, "the role %q is not system, user, assistant or tool", given.text())
		}
		given.take()
		role = r.agree(n, role, known)
	}
	typ := typeOf(n)
	name := typ.text()
	if name == "constructor" { // in LangChain's serialised form, the last element of id is the class
		for id := range n.get("id").children() {
			name = id.text()
		}
	}
	implied, isMessage := messageTypes[name]
	if isMessage {
		typ.take()
		role = r.agree(n, role, implied)
	} else if typ.text() == "constructor" {
		r.refuse(n, "the class %q is not a message's; leave it out", name)
	}
	inner := n.get("message", "kwargs", "data")
	if inner.isObject() && (isMessage || typ == nil && inner.key == "message") && !n.has(bodyKeys...) {
		return r.unwrap(inner, role)
	}
	return n, role
}

func (r *reader) agree(n *node, role, other string) string {
	if role != "" && other != "" && role != other {
		r.refuse(n, "it is marked as both %s and %s; give it one role", role, other)
	}
	return cmp.Or(role, other)
}

func (r *reader) loosePart(n *node, role, typ string) {
	if role == "" && strings.HasPrefix(typ, "input_") {
		role = user
	}
	r.begin(cmp.Or(role, assistant))
	r.part(n)
	if d := &r.draft; role == "" && len(d.Results) > 0 && len(d.Calls) == 0 {
		d.Role = tool
	}
}

// summary reads the item that ends a run of the Claude Agent SDK. It most often repeats the answer.
func (r *reader) summary(n *node) {
	n.mark(skipped)
	r.begin(system)
	if text := n.get("result").take(); text != "" && text != r.lastAnswer {
		r.begin(assistant)
		r.say(text)
	}
}

var bodyKeys = []string{"content", "parts", "text", "refusal", "toolcalls", "toolresults", "functioncall", "toolinvocations", "additionalkwargs", "audio"}

func (r *reader) message(n *node, role string) {
	r.begin(role)
	switch {
	case role == system && n.get("subtype") != nil: // a notice of the Claude Agent SDK
		n.mark(skipped)
	case role == tool && isOneResult(n):
		r.result(n, kind{}, "")
	case !n.has(bodyKeys...):
		r.refuseUnknownKeys(n, "a message has content, parts or tool_calls")
	}
	r.body(n)
	if more := n.get("additionalkwargs"); more.isObject() { // where LangChain keeps the provider's own keys
		r.body(r.open(more))
	}
}

// isOneResult reports whether a tool's message is itself a result, and not a list of them.
func isOneResult(n *node) bool {
	if n.get("toolresults", "parts") != nil {
		return false
	}
	if n.label("toolcallid") == nil {
		for p := range n.get("content").children() {
			if k := declaredKind(p); k.class == toolResult || k.class == note && k.role != "" {
				return false
			}
		}
	}
	return true
}

// body reads all the places in which a message keeps text, calls and results.
func (r *reader) body(n *node) {
	content, parts := n.get("content"), n.get("parts")
	if content.isString() && parts != nil && strings.Contains(squeeze(textOfParts(parts)), squeeze(content.text())) {
		content.take() // Vercel's version 4 has the text in both
	} else {
		r.newPlace()
		r.content(content)
	}
	r.place(parts, r.part)
	r.sayOnce(r.takeString(n.get("text")))
	r.sayOnce(r.takeString(n.get("refusal")))
	r.audio(n.get("audio"))
	if files := n.get("images", "experimentalattachments"); !files.isEmpty() {
		r.attachment(files, files.name)
	}
	r.newPlace()
	r.heldParts(n)
	r.place(n.get("toolcalls"), r.listedCall)
	r.place(n.get("invalidtoolcalls"), r.listedCall)
	r.place(n.get("toolinvocations"), r.listedCall)
	r.place(n.get("toolresults"), r.listedResult)
	r.place(n.get("tooloutputs"), r.part) // LangChain's list of the provider's own tools
}

// place reads a list whose calls and results may repeat those read earlier in the message.
func (r *reader) place(list *node, read func(*node)) {
	r.newPlace()
	r.each(list, read)
}

// content reads text, a list of parts, one part, or a structured answer.
func (r *reader) content(n *node) {
	switch class := declaredKind(n).class; {
	case n == nil:
	case n.isList():
		r.each(n, r.part)
	case class == toolCall || class == toolResult || class == speech:
		r.part(n)
	case n.isObject():
		r.say(n.mark(skipped).text())
	default:
		r.say(n.take())
	}
}

func (r *reader) each(list *node, read func(*node)) {
	if list.isEmpty() {
		list.mark(taken)
		return
	}
	if !list.isList() {
		r.refuseKind(list, "a list")
		return
	}
	for n := range list.mark(opened).children() {
		read(n)
	}
}

// audio reads a spoken reply of OpenAI's chat API.
func (r *reader) audio(n *node) {
	if n == nil || !n.hasText || r.role != assistant {
		return
	}
	text := n.mark(skipped).label("transcript").take()
	if text == "" && r.draft.text.Len() == 0 {
		r.refuse(n, "the audio has no transcript, so what was said is unknown; keep the reply as the API gave it")
	}
	r.sayOnce(text)
}

func (r *reader) takeString(n *node) string {
	if n != nil && !n.isString() {
		r.refuseKind(n, "a string")
	}
	return n.take()
}

func textOfParts(parts *node) string {
	var b strings.Builder
	for p := range parts.children() {
		if typeOf(p).text() == "text" {
			b.WriteString(p.get("text").text())
		}
	}
	return b.String()
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
