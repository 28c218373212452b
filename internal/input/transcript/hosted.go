package transcript

import "cmp"

// takeType returns n's type and marks it as read. For a hosted tool call of
// OpenAI's Agents SDK, it returns the type of the wrapped item.
func (n *node) takeType() string {
	typ := typeOf(n).take()
	if typ != "hosted_tool_call" {
		return typ
	}
	data, name := n.get("providerdata"), n.label("name")
	inner := cmp.Or(typeOf(data), name)
	if k := types[inner.text()]; k.class == untyped {
		return typ
	}
	if _, isType := types[name.text()]; isType {
		name.take()
	}
	typ = inner.take()
	n.adopt(data, hostedKeys)
	return typ
}

// hostedKeys are the members of a hosted tool call that the Agents SDK keeps under
// providerData.
var hostedKeys = []string{"name", "arguments", "action", "queries", "code", "revisedprompt", "results", "outputs", "error", "approve", "approvalrequestid", "reason"}

// adopt moves other's members with the given keys to n, unless n has its own.
func (n *node) adopt(other *node, keys []string) {
	for _, key := range keys {
		if m := other.get(key); m != nil && n.get(key) == nil {
			moved := new(*m)
			for child := range moved.children() {
				child.parent = moved
			}
			n.add(moved)
			m.mark(taken)
		}
	}
}
