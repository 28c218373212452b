// Package transcript reads the message lists of model APIs and agent frameworks.
// It returns an error rather than drop a call or something said.
//
// The formats do not conflict, so it does not need to detect the framework.
// Reading has two steps:
//
//  1. Each item is parsed to a tree, and the reader takes from it what the tables in
//     kinds.go describe.
//  2. All that it did not take is searched for calls and for things said (leftover.go).
//
// A format that the reader misunderstands therefore leaves unread content, which is an error.
package transcript

import (
	"errors"
	"fmt"
	"strings"
)

// The roles of a [Message].
const (
	system    = "system"
	user      = "user"
	assistant = "assistant"
	tool      = "tool"
)

// A Message is what one speaker said and did in one item of the list.
type Message struct {
	Role    string
	Text    string
	Calls   []Call
	Results []Result
}

// A Call is a use of a tool. Args follows the rule of [Arguments].
type Call struct {
	ID, Name string
	Args     []byte
}

// A Result is what a tool gave back.
type Result struct {
	ID, Name, Content string
	IsError           bool
}

var errNoList = errors.New("want a list of messages")

// Read reads a JSON list of messages, and gives nil for null. Each item becomes
// one message, unless it holds the words of several speakers.
func Read(data []byte) ([]Message, error) {
	p := newParser(data)
	isList, err := p.openList()
	if !isList {
		return nil, err
	}
	r := reader{messages: []Message{}, awaiting: map[string]Call{}}
	for p.more() {
		r.number++
		item, err := p.item()
		if err != nil {
			return nil, fmt.Errorf("message %d: %w", r.number, err)
		}
		if r.read(item); r.err != nil {
			return nil, r.err
		}
	}
	if err := p.closeList(); err != nil {
		return nil, err
	}
	if r.checkMentions(); r.err != nil {
		return nil, r.err
	}
	nameResults(r.messages)
	return r.messages, nil
}

// A reader turns items into messages. It keeps only its first error, and stops at
// the end of that item.
type reader struct {
	messages []Message
	draft    draft
	err      error

	number int    // of the item being read, from 1
	role   string // of the item being read
	said   textSet

	lastAnswer string
	awaiting   map[string]Call // the calls that await approval, by id
	calls      []locatedCall   // every call that was read
	mentions   []locatedCall   // calls found elsewhere, such as in metadata; each must match one in calls
}

func (r *reader) read(item *node) {
	r.said = textSet{list: r.said.list[:0]}
	r.item(item)
	r.endMessage()
	if r.err == nil {
		r.checkLeftovers(item, unknown)
	}
}

func (r *reader) refuse(n *node, format string, args ...any) {
	if r.err != nil {
		return
	}
	where := append([]string{fmt.Sprint("message ", r.number)}, n.path()...)
	r.err = fmt.Errorf("%s: %s", strings.Join(where, ", "), fmt.Sprintf(format, args...))
}

func (r *reader) refuseKind(n *node, want string) {
	r.refuse(n, "the value is not of the kind that providers send; give %s", want)
}
