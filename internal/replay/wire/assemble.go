package wire

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assay/internal/base/text"
)

// A block is a part of a message that arrives over several events.
type block struct {
	members map[string]value
	args    []byte // the text of its arguments so far
}

// merge sets the members that v gives.
func (b *block) merge(v value) {
	for key, member := range v.members() {
		if member.kind() != 'n' {
			b.members[key] = member
		}
	}
}

// addArgs adds a piece of the arguments. Some servers send them whole, as an object.
func (b *block) addArgs(piece value) {
	if piece.kind() == '"' {
		piece = value(piece.text())
	}
	b.args = append(b.args, piece...)
}

// blocks holds a stream's blocks in the order in which they start.
type blocks struct {
	list    []*block
	byIndex map[string]*block
}

func (bs *blocks) start(index string) *block {
	if bs.byIndex == nil {
		bs.byIndex = map[string]*block{}
	}
	b := &block{members: map[string]value{}}
	bs.list, bs.byIndex[index] = append(bs.list, b), b
	return b
}

// at returns the latest block with an index. If none has started it makes one, which
// has no name and so is refused, so that stray arguments are not dropped.
func (bs *blocks) at(index string) *block {
	if b := bs.byIndex[index]; b != nil {
		return b
	}
	return bs.start(index)
}

// values returns the blocks as objects, with any arguments under argsKey.
func (bs *blocks) values(argsKey string) (values []value) {
	for _, b := range bs.list {
		if len(b.args) > 0 {
			b.members[argsKey] = quote(string(b.args))
		}
		var members []value
		for _, key := range text.SortedKeys(b.members) {
			members = append(members, slices.Concat(quote(key), value(":"), b.members[key]))
		}
		values = append(values, join("{", members, "}"))
	}
	return values
}

// calls returns a message that makes each block as a call.
func (bs *blocks) calls() []value {
	return assistant("tool_calls", join("[", bs.values("arguments"), "]"))
}

// addCall adds a piece of a call in the form of OpenAI's chat API.
func (bs *blocks) addCall(index string, piece value) {
	fn := piece
	for _, key := range []string{"function", "custom"} {
		if inner := piece.get(key); inner != nil {
			fn = inner
		}
	}
	id, name, args := piece.get("id").text(), fn.get("name").text(), slices.Concat(fn.get("arguments"), fn.get("input"))
	b := bs.at(index)
	hadID, hadName := b.members["id"].text(), b.members["name"].text()
	// Some servers give every call the same index, and some repeat the name or vary the id in every piece.
	if name != "" && hadName != "" && (id != "" && id != hadID || value(b.args).isValid() && (name != hadName || len(args) > len(`""`))) {
		b, hadID, hadName = bs.start(index), "", ""
	}
	if name != hadName {
		b.members["name"] = quote(hadName + name)
	}
	b.members["id"] = quote(cmp.Or(hadID, id))
	b.addArgs(args)
}

// each is for protocols in which an event has the shape of a reply, and holds whole calls.
func each(read reader) func([]event) []value {
	return func(events []event) (messages []value) {
		for _, e := range events {
			if mayCall(e.data) {
				messages = append(messages, read(e.data)...)
			}
		}
		return messages
	}
}

func chatDeltas(events []event) []value {
	var (
		calls           blocks
		others, summary []value
	)
	for _, e := range events {
		if !mayCall(e.data) {
			continue
		}
		for choice := range e.data.get("choices").items() {
			index := string(choice.get("index"))
			if message := choice.get("message"); mentionsCall(message) {
				summary = append(summary, spoken(message)...)
			}
			for key, v := range choice.get("delta").members() {
				switch member := slices.Concat(quote(key), value(":"), v); {
				case key == "tool_calls" && v.kind() == '[':
					for piece := range v.items() {
						calls.addCall(index+"/"+string(piece.get("index")), piece)
					}
				case key == "function_call" && mentionsCall(member):
					calls.addCall(index, v)
				case mayCall(member) && v.kind() != '"':
					others = append(others, join(`{"role":"assistant",`, []value{member}, "}"))
				}
			}
		}
	}
	if calls.list == nil {
		return append(summary, others...)
	}
	return append(calls.calls(), others...)
}

func responsesItems(events []event) []value {
	var items blocks
	var final []value
	for _, e := range events {
		switch typ := e.typ(); typ {
		case "response.output_item.added", "response.output_item.done":
			if item := e.data.get("item"); mayCall(item) {
				b := items.at(cmp.Or(string(e.data.get("output_index")), item.get("id").text()))
				clear(b.members)
				b.merge(item)
			}
		case "response.completed", "response.incomplete":
			final = outputItems(e.data.get("response", "output"))
		}
	}
	if len(final) < len(items.list) { // some servers do not repeat the items at the end
		return items.values("arguments")
	}
	return final
}

func anthropicBlocks(events []event) (messages []value) {
	var parts blocks
	for _, e := range events {
		if !mayCall(e.data) {
			continue
		}
		switch index := string(e.data.get("index")); e.typ() {
		case "message_start":
			messages = append(messages, assistant("content", e.data.get("message", "content"))...)
		case "content_block_start":
			parts.start(index).merge(e.data.get("content_block"))
		case "content_block_delta":
			if piece := e.data.get("delta", "partial_json"); piece != nil {
				parts.at(index).addArgs(piece)
			}
		}
	}
	return append(messages, assistant("content", join("[", parts.values("input"), "]"))...)
}

func interactionSteps(events []event) []value {
	var steps blocks
	var final []value
	for _, e := range events {
		if !mayCall(e.data) {
			continue
		}
		index, delta := string(e.data.get("index")), e.data.get("delta")
		switch typ, deltaType := e.typ(), delta.get("type").text(); {
		case typ == "step.start":
			steps.start(index).merge(e.data.get("step"))
		case typ == "content.start" && mentionsCall(e.data):
			steps.start(index).merge(e.data.get("content"))
		case deltaType == "arguments_delta":
			steps.at(index).addArgs(delta.get("arguments"))
		case strings.HasSuffix(deltaType, "_call"):
			steps.at(index).merge(delta)
		case strings.HasPrefix(typ, "interaction."):
			final = outputItems(e.data.get("interaction", "steps"))
		}
	}
	if steps.list == nil {
		return final
	}
	return steps.values("arguments")
}

func converseBlocks(events []event) []value {
	var calls blocks
	for _, e := range events {
		_, data := converseEvent(e)
		index := string(data.get("contentBlockIndex"))
		if use := data.get("start", "toolUse"); use != nil {
			b := calls.start(index)
			b.merge(use)
			delete(b.members, "type")
		}
		if use := data.get("delta", "toolUse"); use != nil {
			calls.at(index).addArgs(use.get("input"))
		}
	}
	return calls.calls()
}

func cohereCalls(events []event) []value {
	var calls blocks
	for _, e := range events {
		if piece := e.data.get("delta", "message", "tool_calls"); piece.kind() == '{' {
			calls.addCall(string(e.data.get("index")), piece)
		}
	}
	return calls.calls()
}

// cohereV1Calls reads the last event, which repeats the whole reply.
func cohereV1Calls(events []event) []value {
	return cohereV1Message(events[len(events)-1].data.get("response"))
}
