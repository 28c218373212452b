package transcript

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// copies detects calls and results that a message repeats in several places, as
// LangChain does in content, tool_calls and additional_kwargs. Equal calls within
// one place are separate calls.
type copies struct {
	calls, results int // how many came from earlier places

	// These maps are built lazily, as most messages have only one place.
	unclaimed     map[signature][]int // indexes of the earlier calls, by each signature that a copy could have
	claimed       map[int]bool
	earlierResult map[Result]bool
}

// A signature holds the fields that two occurrences of a call must share. Empty
// fields are not compared.
type signature struct {
	id, name, args string
	item           int
}

func (r *reader) newPlace() {
	r.draft.copies = copies{calls: len(r.draft.Calls), results: len(r.draft.Results)}
}

// addCall adds c, unless it is a copy. Copies of a built-in tool's call may have
// different arguments.
func (r *reader) addCall(c Call, builtIn bool) {
	d := &r.draft
	at := d.copies.original(d.Calls, c, builtIn)
	if at < 0 {
		d.Calls = append(d.Calls, c)
		return
	}
	if first := &d.Calls[at]; first.ID == "" {
		first.ID = c.ID
	} else if string(first.Args) == noArguments {
		first.Args = c.Args
	}
}

// original returns the index of the earlier call that c is a copy of, or -1.
func (cs *copies) original(calls []Call, c Call, builtIn bool) int {
	if cs.calls == 0 {
		return -1
	}
	if cs.unclaimed == nil {
		cs.index(calls[:cs.calls])
	}
	args := canonical(c.Args)
	wanted := []signature{{name: c.Name, args: args}}
	if c.ID != "" {
		wanted = []signature{
			{id: c.ID, name: c.Name, args: args},
			{id: c.ID, name: c.Name, args: noArguments}, // a streamed block's arguments come later
			{id: noID, name: c.Name, args: args},
		}
		if builtIn || args == noArguments {
			wanted = append(wanted, signature{id: c.ID, name: c.Name})
		}
	}
	for _, s := range wanted {
		for len(cs.unclaimed[s]) > 0 {
			at := cs.unclaimed[s][0]
			if cs.unclaimed[s] = cs.unclaimed[s][1:]; !cs.claimed[at] {
				cs.claimed[at] = true
				return at
			}
		}
	}
	return -1
}

// noID is the id in the signature of a call that has none. It is not valid UTF-8,
// so no real id equals it.
const noID = "\xff"

func (cs *copies) index(calls []Call) {
	cs.unclaimed, cs.claimed = map[signature][]int{}, map[int]bool{}
	for at, c := range calls {
		id, args := c.ID, canonical(c.Args)
		if id == "" {
			id = noID
		}
		for _, s := range []signature{{id: id, name: c.Name, args: args}, {id: id, name: c.Name}, {name: c.Name, args: args}} {
			cs.unclaimed[s] = append(cs.unclaimed[s], at)
		}
	}
}

func (r *reader) addResult(result Result) {
	d, cs := &r.draft, &r.draft.copies
	if cs.results > 0 && cs.earlierResult == nil {
		cs.earlierResult = map[Result]bool{}
		for _, earlier := range d.Results[:cs.results] {
			cs.earlierResult[earlier] = true
		}
	}
	if !cs.earlierResult[result] {
		d.Results = append(d.Results, result)
	}
	d.joinable = false
	r.said.add(result.Content)
}

// canonical returns the same text for the same arguments, however they are written.
func canonical(args []byte) string {
	v := jsontext.Value(bytes.Clone(args))
	if v.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return string(args)
	}
	return string(v)
}
