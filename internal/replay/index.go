package replay

import (
	"maps"
	"slices"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/replay/golden"
)

// An identity tells a call from the others in its file, but for its host.
type identity struct {
	by            string
	trial, sample int
	key           string
}

func (c *call) identity() identity { return identity{c.By, c.Trial, c.Sample, c.Key} }

// An index finds a file's calls.
type index struct {
	calls []*call
	byID  map[identity][]*call // a call for each host
	// formers holds the calls whose keys are those of format 1.
	formers map[identity]*call
	// hosts holds those that the file had when it was read.
	hosts []string
	// borrowed maps a call that has answered another host to the one that it was recorded from.
	borrowed map[*call]string
}

func newIndex(stored []*golden.Call) (x index) {
	for _, c := range stored {
		x.add(&call{Call: c})
		if c.Host != "" && !slices.Contains(x.hosts, c.Host) {
			x.hosts = append(x.hosts, c.Host)
		}
	}
	return x
}

// add adds c, in place of any call with its identity and host. It reports whether there was none.
func (x *index) add(c *call) (isNew bool) {
	id := c.identity()
	x.calls = append(x.calls, c)
	if c.Former {
		set(&x.formers, id, c)
		return true
	}
	list := x.byID[id]
	if i := slices.IndexFunc(list, func(old *call) bool { return old.Host == c.Host }); i >= 0 {
		list[i].replaced, list[i] = true, c
		return false
	}
	set(&x.byID, id, append(list, c))
	return true
}

func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// exact returns the call with want's identity and host, or nil.
func (x *index) exact(want *call) *call {
	list := x.byID[want.identity()]
	if i := slices.IndexFunc(list, func(c *call) bool { return c.Host == want.Host }); i >= 0 {
		return list[i]
	}
	return nil
}

// borrow returns the recording of want's request from another host, if that can only be the
// same one at a new address. A gateway or a mock's port often differs between machines.
// With again, a call that has been used can move once more, to another port of this machine.
func (x *index) borrow(want *call, again bool) *call {
	list := x.byID[want.identity()]
	if len(list) != 1 || list[0].used && (!again || list[0].fresh || !process.IsLocal(want.Host)) || slices.Contains(x.hosts, want.Host) {
		return nil
	}
	c := list[0]
	set(&x.borrowed, c, c.Host)
	c.Host = want.Host
	return c
}

// lent reports whether the recording of want has been borrowed by another host,
// which shows that the two are not the same.
func (x *index) lent(want *call) bool {
	return slices.ContainsFunc(x.byID[want.identity()], func(c *call) bool { return x.borrowed[c] == want.Host && want.Host != "" })
}

func (x *index) returnBorrowed(trial int) {
	maps.DeleteFunc(x.borrowed, func(c *call, host string) bool {
		if c.Trial == trial {
			c.Host = host
		}
		return c.Trial == trial
	})
}
