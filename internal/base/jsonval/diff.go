package jsonval

import (
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

const (
	maxChanges = 5
	lead       = 40 // bytes shown before the first difference in a long line
)

// Diff lists the first few differences between two values from [Parse],
// each as a path, a "-" line from was and a "+" line from now. It
// returns "" if they are equal.
func Diff(was, now any) string {
	var d differ
	d.compare("", was, now)
	if d.changes > maxChanges {
		d.lines = append(d.lines, fmt.Sprintf("and %d more", d.changes-maxChanges))
	}
	return strings.Join(d.lines, "\n")
}

// A differ does not use go-cmp, whose reflection keeps the linker from dropping unused
// methods, and so slows every go test that imports Assay.
type differ struct {
	where   string
	lines   []string
	changes int
}

// absent stands for the side that lacks a member or an item.
type absent struct{}

func (d *differ) compare(path string, was, now any) {
	if reflect.DeepEqual(was, now) {
		return
	}
	oldMap, wasMap := was.(map[string]any)
	newMap, isMap := now.(map[string]any)
	oldList, wasList := was.([]any)
	newList, isList := now.([]any)
	switch {
	case wasMap && isMap:
		for _, key := range text.Distinct(append(text.SortedKeys(oldMap), text.SortedKeys(newMap)...)) {
			d.compare(path+"."+key, member(oldMap, key), member(newMap, key))
		}
	case wasList && isList:
		for _, edit := range lcs.DiffLines(each(oldList), each(newList)) {
			removed, added := oldList[edit.Start:edit.End], newList[edit.ReplStart:edit.ReplEnd]
			for i := range max(len(removed), len(added)) {
				at := edit.ReplStart + i
				if i >= len(added) {
					at = edit.Start + i
				}
				d.compare(fmt.Sprintf("%s[%d]", path, at), item(removed, i), item(added, i))
			}
		}
	default:
		d.report(wording.Clip(strings.TrimPrefix(path, "."), 160), was, now)
	}
}

func member(m map[string]any, key string) any {
	if v, ok := m[key]; ok {
		return v
	}
	return absent{}
}

func item(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return absent{}
}

func each(list []any) []string {
	texts := make([]string, len(list))
	for i, v := range list {
		texts[i] = String(v)
	}
	return texts
}

func (d *differ) report(where string, x, y any) {
	if d.changes++; d.changes > maxChanges {
		return
	}
	if where != d.where {
		d.where = where
		d.lines = append(d.lines, "at "+where)
	}
	var was, now string
	if x != (absent{}) {
		was = String(x)
	}
	if y != (absent{}) {
		now = String(y)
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
	if was != "" {
		d.lines = append(d.lines, "- "+wording.Clip(was, 160))
	}
	if now != "" {
		d.lines = append(d.lines, "+ "+wording.Clip(now, 160))
	}
}
