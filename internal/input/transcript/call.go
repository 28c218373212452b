package transcript

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
)

const noArguments = "{}"

// Arguments returns a copy of a call's arguments in canonical form. An object, or
// a JSON string that holds one, becomes that object in compact form. Null, a blank
// string or no input becomes {}. Anything else is unchanged.
func Arguments(raw []byte) []byte {
	text := bytes.TrimSpace(raw)
	if string(text) == "null" {
		text = nil
	} else if v := jsontext.Value(text); v.Kind() == '"' {
		// AppendUnquote also fails on invalid UTF-8, but replaces it and still returns the full text.
		if unquoted, err := jsontext.AppendUnquote(nil, v); err == nil || v.IsValid(jsontext.AllowInvalidUTF8(true)) {
			text = bytes.TrimSpace(unquoted)
		}
	}
	if len(text) == 0 {
		return []byte(noArguments)
	}
	if object := jsontext.Value(bytes.Clone(text)); object.Kind() == '{' && object.Compact(jsontext.AllowDuplicateNames(false)) == nil {
		return object
	}
	return bytes.Clone(raw)
}

// listedCall reads an entry of a list of calls, which is a call whatever its type.
func (r *reader) listedCall(n *node) {
	if !n.isObject() {
		r.refuseKind(n, "an object with a name and arguments")
		return
	}
	typ := r.open(n).takeType()
	if n.parent.key == "invalidtoolcalls" {
		typ = "invalid_tool_call"
	}
	r.call(n, types[typ], typ)
}

// placeholders are the generic names that LangChain gives to any call to an MCP server.
var placeholders = text.Set("remote_mcp mcp_call mcp_tool_use")

// call reads a call, and its result if it holds that too.
func (r *reader) call(n *node, k kind, typ string) {
	r.draft.joinable = false
	c := r.takeCall(n, k, typ)
	if typ == "server_tool_call" && placeholders[c.Name] {
		if c.Name = n.get("extras").label("toolname").take(); c.Name == "" {
			r.mention(n, Call{ID: c.ID}) // the call may appear elsewhere in the message, with its real name
			return
		}
	}
	if c.Name == "" {
		r.refuse(n, "a tool call has no name; give it one")
	}
	for _, key := range nameKeys {
		if other := n.label(key).take(); other != "" && other != c.Name {
			r.refuse(n, "the call to %q is also named %q; give each call an entry of its own", c.Name, other)
		}
	}
	if typ == "invalid_tool_call" {
		n.get("error").mark(skipped) // this is a parse error, not a result: no tool has run
	}
	r.calls = append(r.calls, locatedCall{c, r.number, n})
	if asked, ok := r.approved(n, c); ok {
		c.ID = asked.ID
	} else {
		r.addCall(c, k.tool != "")
	}
	if typ == "mcp_approval_request" {
		r.awaiting[c.ID] = c
	}
	r.resultInCall(n, k, c)
}

// approved returns the earlier approval request that c carries out, if any. The
// two count as one call.
func (r *reader) approved(n *node, c Call) (Call, bool) {
	asked, ok := r.awaiting[n.label("approvalrequestid").text()]
	if !ok || asked.Name != c.Name || canonical(asked.Args) != canonical(c.Args) {
		return Call{}, false
	}
	delete(r.awaiting, asked.ID)
	return asked, true
}

func (r *reader) takeCall(n *node, k kind, typ string) Call {
	id := n.label("callid") // preferred to the item's id, as the result refers to it
	c := Call{ID: cmp.Or(id, n.label(idKeys...)).take(), Name: cmp.Or(k.tool, uiToolName(n, typ))}
	for _, key := range []string{"function", "custom"} {
		if inner := n.get(key); c.Name == "" && inner.label("name") != nil {
			n = r.open(inner)
			break
		}
	}
	if c.Name == "" {
		c.Name = cmp.Or(n.label(nameKeys...).take(), strings.ToLower(n.label("tooltype").take()))
	}
	if c.Args = takeBuiltInArguments(n, k.keys); c.Args == nil {
		c.Args = Arguments(takeArguments(n))
	}
	return c
}

// takeArguments returns n's first non-empty arguments, and marks them and any copies as read.
func takeArguments(n *node) []byte {
	var args *node
	for _, key := range argumentKeys {
		switch m := n.get(key); {
		case m == nil:
		case args.isEmpty():
			args = m.mark(taken)
		case canonical(Arguments(m.raw)) == canonical(Arguments(args.raw)):
			m.mark(taken)
		}
	}
	n.get("parsedarguments").mark(taken) // a decoded copy that OpenAI's SDKs add
	if args == nil {
		return nil
	}
	return args.raw
}

// takeBuiltInArguments returns the arguments of a provider's built-in tool, from
// the members with the given keys. A single object is returned as it is; otherwise
// the members are combined into one.
func takeBuiltInArguments(n *node, keys []string) []byte {
	var members []*node
	for m := range n.children() {
		if m.state == unread && slices.Contains(keys, m.key) && !m.isEmpty() {
			members = append(members, m.mark(taken))
		}
	}
	switch {
	case members == nil:
		return nil
	case len(members) == 1 && members[0].isObject():
		return Arguments(members[0].raw)
	}
	object := []byte{'{'}
	for _, m := range members {
		object = append(appendKey(object, m), m.raw...)
	}
	return Arguments(append(object, '}'))
}

// appendKey appends what comes before m's value in the JSON being written: a comma, and its key if it has one.
func appendKey(json []byte, m *node) []byte {
	if last := json[len(json)-1]; last != '{' && last != '[' {
		json = append(json, ',')
	}
	if m.parent.isList() {
		return json
	}
	json, _ = jsontext.AppendQuote(json, m.name) // the name is valid UTF-8
	return append(json, ':')
}
