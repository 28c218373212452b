package transcript

import "strconv"

// A sighting is a call, and where it was seen.
type sighting struct {
	Call
	item int
	at   *node
}

// mention notes a call that stands where calls are not read. What it does not say of the call is empty.
func (r *reader) mention(n *node, c Call) { r.mentions = append(r.mentions, sighting{c, r.number, n}) }

// checkMentions refuses a mention of any call that was not read. Frameworks repeat
// calls in metadata, at times in another item than the call's own.
func (r *reader) checkMentions() {
	if len(r.mentions) == 0 {
		return
	}
	read := map[signature]bool{}
	for _, c := range r.calls {
		args := canonical(c.Args)
		read[signature{name: c.Name}] = true
		read[signature{id: c.ID, name: c.Name}] = true
		read[signature{id: c.ID, name: c.Name, args: args}] = true
		read[signature{name: c.Name, args: args, item: c.item}] = true
		read[signature{id: c.ID, item: c.item}] = c.ID != ""
	}
	for _, m := range r.mentions {
		s := signature{id: m.ID, name: m.Name}
		if len(m.Args) > 0 && string(m.Args) != noArguments {
			s.args = canonical(m.Args)
		}
		if s.name == "" || s.id == "" && s.args != "" {
			s.item = m.item // too little is known to find it in another
		}
		if !read[s] {
			r.number = m.item
			r.refuse(m.at, "%s stands where calls are not read; put it in the message's tool_calls, or leave it out if it is none", describe(m.Call))
			return
		}
	}
}

func describe(c Call) string {
	if c.Name == "" {
		return "what may be a call"
	}
	return "a call to " + strconv.Quote(c.Name)
}

// mentionAll notes n as a call, or each item of it.
func (r *reader) mentionAll(n *node) {
	switch {
	case !n.hasText: // a count of calls
	case n.isList():
		for item := range n.children() {
			r.mentionAll(item)
		}
	case n.isObject():
		r.mention(n, r.peekCall(n))
	default:
		r.mention(n, Call{Name: n.text()})
	}
}

// looksLikeCall reports whether what is unread of n could be a call.
func (r *reader) looksLikeCall(n *node, s scope) bool {
	typ := typeOf(n).text()
	k, known := kindOf(n, typ)
	name := n.label(nameKeys...)
	switch {
	case k.tool != "" && k.class == toolCall, uiToolName(n, typ) != "":
		return true
	case k.class == toolCall: // with neither, it only repeats a type
		return name != nil || n.get(argumentKeys...) != nil
	case !known && endsIn(fold(typ), callEndings):
		return true
	case typ == "function" && n.get("function").isObject():
		return n.get("function").get("description", "parameters") == nil
	case n.label("action") != nil && n.get("actioninput") != nil:
		return true
	case name == nil:
		return false
	case n.get(argumentKeys...) != nil, n.state == unread && n.has("args", "arguments"):
		return true
	case n.label("toolname") != nil && n.label("toolcallid", "tooluseid") != nil:
		return true
	}
	// A name alone is enough in an assistant's list that is not known to be of something else.
	return s != metadata && n.state == unread && (n.parent.isList() && r.role == assistant || n.get("payload", "data", "kwargs").isObject())
}

// peekCall returns what a leftover says of a call.
func (r *reader) peekCall(n *node) Call {
	for m := range n.children() {
		if holders[m.key].class == toolCall && m.isObject() && m.hasText {
			n = m
		}
	}
	typ := typeOf(n).text()
	k, known := kindOf(n, typ)
	if k.class != toolCall {
		k = holders[n.key]
	}
	c := r.takeCall(n, k, typ)
	if k.tool != "" && string(c.Args) == noArguments {
		c.ID = "" // it may be the item's id, not the call's
	}
	if c.Name == "" && !known {
		c.Name = typ
	}
	if c.Name == "" {
		c.ID = "" // an id alone does not show which call is meant
	}
	return c
}
