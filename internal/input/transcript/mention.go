package transcript

import "strconv"

// A locatedCall is a call and where in the list it was found.
type locatedCall struct {
	Call
	item int
	at   *node
}

// mention records a call found somewhere that calls are not read from, such as
// metadata. The fields of c that n does not give are empty.
func (r *reader) mention(n *node, c Call) {
	r.mentions = append(r.mentions, locatedCall{c, r.number, n})
}

// checkMentions reports an error for a mention that matches no call that was read.
// Mentions that match are allowed, because frameworks repeat calls in metadata,
// sometimes in a different item.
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
			s.item = m.item // too little is known to match it in another item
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

// mentionAll records n as a mention or, if n is a list, each of its items.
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

// looksLikeCall reports whether the unread members of n could be a call.
func (r *reader) looksLikeCall(n *node, s scope) bool {
	typ := typeOf(n).text()
	k, known := kindOf(n, typ)
	name := n.label(nameKeys...)
	switch {
	case k.tool != "" && k.class == toolCall, uiToolName(n, typ) != "":
		return true
	case k.class == toolCall: // without a name or arguments, it is only a copy of the type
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
	// A name alone is enough in an assistant's list or beside a payload, unless it is in metadata.
	return s != metadata && n.state == unread && (n.parent.isList() && r.role == assistant || n.get("payload", "data", "kwargs").isObject())
}

// peekCall returns as much of a call as the unread node n gives.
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
