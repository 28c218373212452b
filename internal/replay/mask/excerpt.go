package mask

import (
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"example.com/assay/internal/base/text"
)

// Quoting returns a masker for reasons and errors, which may quote excerpts of the
// texts in source. It also masks a match that an excerpt has cut in two, which no
// pattern finds. source is any value that encodes as JSON, and is read only if needed.
//
// Do not use the result for a recording's key, which must depend on the request alone.
func (m *Masker) Quoting(source any) *Masker {
	if m.Redact == nil {
		return m
	}
	return &Masker{Rules: m.Rules, source: sync.OnceValue(func() string {
		// What cannot be encoded is left out, and so counts as unknown.
		data, _ := json.Marshal(source, json.Deterministic(true), lenient)
		d := document{text: string(data)}
		d.scan(0, len(data), &container{})
		for _, t := range d.tokens { // an excerpt may be quoted with escapes or without
			if len(t.text) < t.end-t.start-len(`""`) {
				data = append(append(data, '\n'), t.text...)
			}
		}
		return string(data)
	})}
}

// Where the rest of a cut word is unknown, it is masked if it could be a number or an address.
var (
	riskyEnd   = regexp.MustCompile(`(\d[ .-]?){4,}$|[\w.+-]+@[\w.-]*$`)
	riskyStart = regexp.MustCompile(`^([ .-]?\d){4,}|^[\w.+-]*@[\w.-]+`)
)

// cutEnds masks what each cut in s has left of a match. It puts back what was cut
// off, and sees how much of the excerpt is masked then.
func (m *Masker) cutEnds(s string) string {
	if m.source == nil || !strings.Contains(s, cutMark) {
		return s
	}
	parts := strings.Split(s, cutMark)
	for i, part := range parts {
		var before, after []string
		if i > 0 {
			if before = m.cutOff(part, false); before == nil {
				parts[i] = riskyStart.ReplaceAllLiteralString(parts[i], Marker)
			}
		}
		if i < len(parts)-1 {
			if after = m.cutOff(part, true); after == nil {
				parts[i] = riskyEnd.ReplaceAllLiteralString(parts[i], Marker)
			}
		}
		if before != nil || after != nil {
			parts[i] = m.between(before, parts[i], after)
		}
	}
	return strings.Join(parts, cutMark)
}

// between masks the ends of part that are masked when it follows one of before, or
// is followed by one of after.
func (m *Masker) between(before []string, part string, after []string) string {
	alone := m.Plain(part)
	start, end := 0, len(alone)
	for _, cut := range before {
		start = max(start, len(alone)-text.WholeSuffix(alone, m.Plain(cut+part)))
	}
	for _, cut := range after {
		end = min(end, text.WholePrefix(alone, m.Plain(part+cut)))
	}
	switch {
	case start == 0 && end == len(alone):
		if before != nil && after != nil && !strings.Contains(m.Plain(before[0]+part+after[0]), alone) {
			return Marker // it is the middle of a match
		}
		return part
	case start >= end:
		return Marker
	case start == 0:
		return alone[:end] + Marker
	case end == len(alone):
		return Marker + alone[start:]
	}
	return Marker + alone[start:end] + Marker
}

// cutOff returns the texts that may have come after part in the source, or before it.
func (m *Masker) cutOff(part string, atEnd bool) (texts []string) {
	const reach, most = 4096, 16 // reach is enough for a private key
	source := m.source()
	// The excerpt starts somewhere in part, so ever less of part is looked for.
	for _, n := range []int{64, 24, 8} {
		n = min(n, len(part))
		edge := part[:n]
		if atEnd {
			edge = part[len(part)-n:]
		}
		for at := range indexes(source, edge) {
			text := source[max(0, at-reach):at]
			isCut := strings.HasSuffix(text, cutMark)
			if atEnd {
				text = source[at+n : min(len(source), at+n+reach)]
				isCut = strings.HasPrefix(text, cutMark)
			}
			if isCut { // the source has the excerpt too
				continue
			}
			if texts = append(texts, text); len(texts) == most {
				break
			}
		}
		if texts != nil {
			break
		}
	}
	return texts
}

// indexes yields where sub starts in s. It yields nothing for an empty sub.
func indexes(s, sub string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; sub != ""; at++ {
			i := strings.Index(s[at:], sub)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}
