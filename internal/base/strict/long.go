package strict

import (
	"bytes"
	"iter"
	"runtime"
	"slices"

	"example.com/assay/internal/base/spool"
)

// A Long is a file that is mostly one list. It keeps its text on disk and parses a run of
// items at a time, as the tree of a whole file takes several times the file's size.
type Long struct {
	outline
	head []Node // the file without the list's items
	text *spool.File
	all  spool.Extent
}

// An outline locates the items of a list.
type outline struct {
	key   string // the list's key, or "" if the list is the whole document
	runs  []run
	parse func(text []byte, line int) (list Node, ok bool)
}

// A run is some whole items, from one offset to another, that start on a line.
type run struct{ from, to, line int }

// newLong returns nil if there is too little to cut, or if the rest of the file does not parse without the items.
func newLong(data []byte, o outline, parseHead func([]byte) ([]Node, error)) *Long {
	if len(o.runs) < 2 {
		return nil
	}
	from, to := o.runs[0].from, o.runs[len(o.runs)-1].to
	blank := bytes.Repeat([]byte("\n"), bytes.Count(data[from:to], []byte("\n"))) // what follows keeps its lines
	head, err := parseHead(slices.Concat(data[:from], blank, data[to:]))
	if err != nil || !o.isEmptyIn(head) {
		return nil
	}
	text, err := spool.New("")
	if err != nil {
		return nil
	}
	l := &Long{o, head, text, text.Put(data)}
	if text.Flush() != nil {
		l.Close()
		return nil
	}
	return l
}

// isEmptyIn reports whether head has nothing where the list was, which shows that the outline found the whole list.
func (o outline) isEmptyIn(head []Node) bool {
	if len(head) != 1 {
		return len(head) == 0 && o.key == ""
	}
	list := &head[0]
	if o.key != "" {
		list = list.Get(o.key)
	}
	return list != nil && !list.Anchored && (list.Kind == Null || list.Kind == List && len(list.Items) == 0)
}

// Documents yields the file without the list's items, and then each run as if it were a file with those
// items alone. If a run does not parse by itself, it yields false and stops: parse [Long.Text] then.
func (l *Long) Documents() iter.Seq2[Node, bool] {
	type result struct {
		doc Node
		ok  bool
	}
	return func(yield func(Node, bool) bool) {
		if l.key != "" && !yield(l.head[0], true) {
			return
		}
		var ahead []chan result
		for next := 0; next < len(l.runs) || len(ahead) > 0; ahead = ahead[1:] {
			for ; next < len(l.runs) && len(ahead) <= runtime.GOMAXPROCS(0); next++ {
				r, parsed := l.runs[next], make(chan result, 1)
				ahead = append(ahead, parsed)
				go func() {
					doc, ok := l.document(r)
					parsed <- result{doc, ok}
				}()
			}
			if r := <-ahead[0]; !yield(r.doc, r.ok) || !r.ok {
				return
			}
		}
	}
}

func (l *Long) document(r run) (Node, bool) {
	text, err := l.text.Get(l.all.Part(r.from, r.to), nil)
	if err != nil {
		return Node{}, false
	}
	list, ok := l.parse(text, r.line)
	if list.Key = l.key; l.key == "" {
		return list, ok
	}
	return Node{Kind: Map, Line: list.Line, Items: []Node{list}}, ok
}

// Text returns the whole file.
func (l *Long) Text() ([]byte, error) { return l.text.Get(l.all, nil) }

// Close frees the text's space on disk.
func (l *Long) Close() { _ = l.text.Close() }
