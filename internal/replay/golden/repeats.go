package golden

import (
	"hash/maphash"
	"slices"
	"sync"

	"example.com/assay/internal/base/strict"
)

const (
	minShared = 256  // the fewest bytes in a shared text
	minSaving = 2048 // the fewest bytes that a new shared text must save
	minItem   = 16   // a shorter item, such as a blank line, goes with its neighbours
)

// repeats finds the text that recordings have in common: a value, or a run of items
// in a list, such as the lines of a prompt around its passages. It is safe for concurrent use.
type repeats struct {
	seed maphash.Seed

	mu      sync.Mutex
	stored  map[string]bool     // for each shared text in use, whether it is sound on disk
	byFirst map[uint64][]stored // those that were in use before, by their first item

	// holders is only read once every file is counted.
	holders map[uint64]holders
}

type stored struct {
	name  string
	items int
}

// holders says how many files have a value. Two values with the same sum are in the same files.
type holders struct {
	count int
	sum   uint64
}

func newRepeats() *repeats {
	return &repeats{seed: maphash.MakeSeed(), stored: map[string]bool{}, byFirst: map[uint64][]stored{}, holders: map[uint64]holders{}}
}

// A piece is a value with its hash and size, which leave out its own key.
type piece struct {
	*strict.Node
	hash   uint64
	size   int
	pinned bool // it has a reference in it, so it stays where it is
	pieces []piece
}

func (r *repeats) measure(n *strict.Node) piece {
	p := piece{Node: n, hash: maphash.String(r.seed, n.Value) + uint64(n.Kind), size: len(n.Value) + 2, pieces: make([]piece, len(n.Items))}
	for i := range n.Items {
		item, key := r.measure(&n.Items[i]), n.Items[i].Key
		p.pieces[i], p.size = item, p.size+len(key)+item.size+1
		p.hash = maphash.Comparable(r.seed, [3]uint64{p.hash, maphash.String(r.seed, key), item.hash})
		p.pinned = p.pinned || item.pinned || key == sharedKey || key == earlierKey
	}
	return p
}

// keep notes that a shared text is in use.
func (r *repeats) keep(name string, read func(string) []strict.Node) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, seen := r.stored[name]; seen {
		return
	}
	items := read(name)
	if r.stored[name] = len(items) > 0; len(items) > 0 {
		first := r.measure(&items[0]).hash
		r.byFirst[first] = append(r.byFirst[first], stored{name, len(items)})
	}
}

func (r *repeats) inUse(name string) bool {
	_, ok := r.stored[name]
	return ok
}

func (r *repeats) storeOnce(name string, write func() error) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stored[name] {
		err = write()
		r.stored[name] = err == nil
	}
	return err
}

// countFile counts each value of a file's requests once, as a request that repeats
// an earlier one already refers to it. Replies do not, so there each use counts.
func (r *repeats) countFile(name string, data []byte) error {
	f, _ := parse(strict.Pos{}, data)
	uses := map[uint64]int{}
	var count func(p piece, inReply bool)
	count = func(p piece, inReply bool) {
		for _, item := range p.pieces {
			if item.size >= minShared || item.size >= minItem && p.Kind == strict.List {
				if uses[item.hash] == 0 || inReply {
					uses[item.hash]++
				}
				count(item, inReply)
			}
		}
	}
	for value, inReply := range shareable(f) {
		tree := parseTree(*value)
		count(r.measure(&tree), inReply)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for hash, n := range uses {
		h := r.holders[hash]
		r.holders[hash] = holders{h.count + n, h.sum + maphash.String(r.seed, name)}
	}
	return nil
}

// share replaces the repeats within p by references to the names that store gives them.
func (r *repeats) share(p piece, store func(list *strict.Node) (name string)) {
	if p.size < minShared || p.pieces == nil {
		return
	}
	var items []strict.Node
	for rest := p.pieces; len(rest) > 0; {
		candidates := rest
		if p.Kind == strict.Map {
			candidates = rest[:1]
		}
		n, worth := r.storedRun(candidates), true
		if n == 0 {
			n, worth = r.repeatedRun(candidates)
		}
		if worth {
			items = append(items, reference(rest[0].Key, sharedKey, strict.Text, store(listOf(rest[:n]))))
		} else {
			for _, item := range rest[:n] {
				r.share(item, store)
				items = append(items, *item.Node)
			}
		}
		rest = rest[n:]
	}
	p.Items = items
}

// storedRun returns the length of the longest shared text that items start with.
func (r *repeats) storedRun(items []piece) (n int) {
	for _, s := range r.byFirst[items[0].hash] {
		if s.items > n && s.items <= len(items) && nameOf(listOf(items[:s.items])) == s.name {
			n = s.items
		}
	}
	return n
}

// repeatedRun returns the length of the run at the start of items that is all in the same
// files, which is at least 1, and whether sharing it would save enough.
func (r *repeats) repeatedRun(items []piece) (n int, worth bool) {
	h := r.holders[items[0].hash]
	if h.count < 2 {
		return 1, false
	}
	size, pending := 0, 0
	for i, item := range items {
		if pending += item.size; item.size < minItem && !item.pinned {
			continue
		}
		if item.pinned || r.holders[item.hash] != h || r.commoner(item, h.count) >= minShared || i > 0 && r.storedRun(items[i:]) > 0 {
			break
		}
		n, size, pending = i+1, size+pending, 0
	}
	return max(n, 1), size >= minShared && size*(h.count-1) >= minSaving
}

// commoner returns how many bytes within p are in more than count files. They are
// better shared by themselves, as when two cases ask the same question of one prompt.
func (r *repeats) commoner(p piece, count int) (size int) {
	for _, item := range p.pieces {
		if r.holders[item.hash].count > count {
			size += item.size
		} else {
			size += r.commoner(item, count)
		}
	}
	return size
}

func listOf(items []piece) *strict.Node {
	list := &strict.Node{Kind: strict.List, Items: slices.Grow([]strict.Node(nil), len(items))}
	for _, item := range items {
		list.Items = append(list.Items, *item.Node)
	}
	return list
}
