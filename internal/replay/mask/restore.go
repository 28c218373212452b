package mask

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/assay/internal/base/endpoint"
)

// Hidden returns the pieces of s that Redact replaces with [Marker]. It leaves out any
// that JSON would have to escape.
func (m *Masker) Hidden(s string) (hidden []string) {
	kept := strings.Split(m.Redact(s), Marker)
	rest, ok := strings.CutPrefix(s, kept[0])
	for i := 1; ok && i < len(kept); i++ {
		var piece string
		if i < len(kept)-1 {
			piece, rest, ok = strings.Cut(rest, kept[i])
		} else {
			piece, ok = strings.CutSuffix(rest, kept[i])
		}
		if ok && piece != "" && piece != Marker && !strings.ContainsFunc(piece, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
			hidden = append(hidden, piece)
		}
	}
	return hidden
}

// firstTag is the start of Unicode's private use area, whose characters no pattern expects.
const firstTag, mostTags = '\uE000', 6400

// Sources says where the masks in a stored reply can be filled in from. For each [Marker]
// it gives an index into known, which holds texts that replay will have too. It returns
// nil unless [Restore] would then give what the model said.
func (m *Masker) Sources(reply, stored, model string, known []string) (sources []int) {
	if len(known) == 0 || len(known) > mostTags {
		return nil
	}
	// The reply is masked again, with each known text under a mask of its own.
	var pairs []string
	for _, text := range slices.SortedFunc(slices.Values(known), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, text, Marker+string(firstTag+rune(slices.Index(known, text))))
	}
	tagger, tagging := strings.NewReplacer(pairs...), Masker{Rules: m.Rules}
	tagging.Redact = func(s string) string { return m.Redact(tagger.Replace(s)) }
	tagged, _ := tagging.Reply(reply, model)

	pieces := strings.Split(tagged, Marker)
	for i := 1; i < len(pieces); i++ {
		tag, size := utf8.DecodeRuneInString(pieces[i])
		sources, pieces[i] = append(sources, int(tag-firstTag)), pieces[i][size:]
	}
	restored, ok := Restore(stored, sources, known)
	// A stream's text ends up cut in other places, so its bytes cannot be compared. In one, a masked number may have become a string.
	isNumber := func(i int) bool {
		return !strings.ContainsFunc(known[i], func(r rune) bool { return !unicode.IsDigit(r) })
	}
	if !ok || strings.Join(pieces, Marker) != stored || restored != reply && (!endpoint.IsStream([]byte(reply)) || slices.ContainsFunc(sources, isNumber)) {
		return nil
	}
	return sources
}

// Restore fills in each mask of a stored reply from known, as [Masker.Sources] has said.
func Restore(stored string, sources []int, known []string) (_ string, ok bool) {
	pieces := strings.Split(stored, Marker)
	if len(pieces) != len(sources)+1 {
		return "", false
	}
	for i, source := range sources {
		if source < 0 || source >= len(known) {
			return "", false
		}
		pieces[i] += known[source]
	}
	return strings.Join(pieces, ""), true
}
