package jsonval

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

const (
	maxChanges = 5
	lead       = 40 // bytes shown before the first difference in a long line
)

// Diff lists the first few differences between two trees of maps, slices and
// scalars, each as a path, a "-" line from was and a "+" line from now. It
// returns "" if they are equal.
func Diff(was, now any) string {
	var r reporter
	cmp.Equal(was, now, cmp.Reporter(&r))
	if r.changes > maxChanges {
		r.lines = append(r.lines, fmt.Sprintf("and %d more", r.changes-maxChanges))
	}
	return strings.Join(r.lines, "\n")
}

// reporter replaces go-cmp's own, whose output is long and deliberately unstable.
type reporter struct {
	path    cmp.Path
	where   string
	lines   []string
	changes int
}

func (r *reporter) PushStep(step cmp.PathStep) { r.path = append(r.path, step) }
func (r *reporter) PopStep()                   { r.path = r.path[:len(r.path)-1] }

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	if r.changes++; r.changes > maxChanges {
		return
	}
	if where := r.describePath(); where != r.where {
		r.where = where
		r.lines = append(r.lines, "at "+where)
	}
	x, y := r.path.Last().Values()
	var was, now string
	if x.IsValid() {
		was = String(x.Interface())
	}
	if y.IsValid() {
		now = String(y.Interface())
	}
	if skip := text.CommonPrefix(was, now) - lead; skip > lead {
		for !utf8.RuneStart(was[skip]) {
			skip++
		}
		was, now = "…"+was[skip:], "…"+now[skip:]
	}
	// What follows the difference is left out too, so that one edit reads the same wherever it shows.
	_, suffix := text.CommonEnds(was, now)
	if skip := suffix - lead; skip > lead {
		for !utf8.RuneStart(was[len(was)-skip]) {
			skip--
		}
		was, now = was[:len(was)-skip]+"…", now[:len(now)-skip]+"…"
	}
	if x.IsValid() {
		r.lines = append(r.lines, "- "+wording.Clip(was, 160))
	}
	if y.IsValid() {
		r.lines = append(r.lines, "+ "+wording.Clip(now, 160))
	}
}

func (r *reporter) describePath() string {
	var b strings.Builder
	for _, step := range r.path {
		switch step := step.(type) {
		case cmp.MapIndex:
			fmt.Fprintf(&b, ".%v", step.Key())
		case cmp.SliceIndex:
			fmt.Fprintf(&b, "[%d]", max(step.SplitKeys()))
		}
	}
	return wording.Clip(strings.TrimPrefix(b.String(), "."), 160)
}
