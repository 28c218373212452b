// Package worddiff finds the words in which two texts differ.
package worddiff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/clipperhouse/uax29/v2/words"
)

// A Span is a stretch that two texts share, or one in which they differ.
type Span struct {
	// Same is set if the stretch is shared. Otherwise Old, New or both are.
	Same string `json:"same,omitzero"`
	Old  string `json:"old,omitzero"`
	New  string `json:"new,omitzero"`
}

// maxSearches bounds the work on two long texts. Each search finds about 50 changed words.
const maxSearches = 64

// Diff returns spans that spell before if their Same and Old are joined, and after if
// their Same and New are. Shared and differing spans alternate.
//
// Words are Unicode's, so a number stays whole, and Chinese or Japanese is compared by
// the character. Past a few thousand changes, what remains is one span.
func Diff(before, after string) []Span {
	d := differ{searches: maxSearches}
	d.compare(split(before), split(after))
	return d.spans
}

func split(s string) (list []string) {
	for word := words.FromString(s); word.Next(); {
		list = append(list, word.Value())
	}
	return list
}

type differ struct {
	spans    []Span
	searches int
}

// compare searches again within each long edit, as a search works from both ends and gives up in the middle.
func (d *differ) compare(a, b []string) {
	d.searches--
	done := 0
	for _, edit := range lcs.DiffLines(a, b) {
		d.same(strings.Join(a[done:edit.Start], ""))
		x, y := a[edit.Start:edit.End], b[edit.ReplStart:edit.ReplEnd]
		if size := len(x) + len(y); d.searches > 0 && min(len(x), len(y)) > 20 && size < len(a)+len(b) {
			d.compare(x, y)
		} else {
			d.differ(strings.Join(x, ""), strings.Join(y, ""))
		}
		done = edit.End
	}
	d.same(strings.Join(a[done:], ""))
}

func (d *differ) same(s string) {
	switch n := len(d.spans); {
	case s == "":
	case n > 0 && d.spans[n-1].Same != "":
		d.spans[n-1].Same += s
	default:
		d.spans = append(d.spans, Span{Same: s})
	}
}

// differ adds an edit. It joins the last if only spaces lie between, so that a phrase reads as one.
func (d *differ) differ(before, after string) {
	n := len(d.spans)
	if n > 1 && d.spans[n-1].Same != "" && strings.Trim(d.spans[n-1].Same, " ") == "" {
		gap := d.spans[n-1].Same
		before, after, d.spans, n = gap+before, gap+after, d.spans[:n-1], n-1
	}
	if n == 0 || d.spans[n-1].Same != "" {
		d.spans, n = append(d.spans, Span{}), n+1
	}
	d.spans[n-1].Old += before
	d.spans[n-1].New += after
}
