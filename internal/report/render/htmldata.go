package render

import (
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"example.com/assay/internal/base/worddiff"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// blockSize is roughly the size of an element that holds cases. A browser reads an element in
// one go, so small ones keep a large page from freezing.
const blockSize = 256 << 10

// data writes what the script draws from: each case's JSON on a line of its own, an
// index of the cases, and their images. page/data.js reads it.
func (p page) data(sections []section, grids []comparison) error {
	var (
		index             = pageIndex{numbers: map[*report.Case]int{}}
		data              []byte
		block, line, size int
		images            = gallery{}
	)
	const opening = `<script type="application/x-ndjson" class="cases">`
	p.f(opening)
	for _, s := range sections {
		rows, err := index.add(s)
		if err != nil {
			return err
		}
		for i, c := range s.Cases {
			if data, err = withWordDiff(c, data); err != nil {
				return err
			}
			if size > blockSize {
				p.f("</script>" + opening)
				block, line, size = block+1, 0, 0
			}
			rows[i].Block, rows[i].Line = block, line
			p.json(data)
			_ = p.WriteByte('\n')
			line, size = line+1, size+len(data)
			images.add(s.Suite, c, data)
		}
	}
	for _, g := range grids {
		index.addGrid(g)
	}
	data, err := json.Marshal(index, lenient)
	p.f(`</script><script type="application/json" id="index">`)
	p.json(data)
	p.f("</script>\n")
	p.images(images)
	return err
}

// withWordDiff returns c's JSON, in buf if it fits. If its answer changed, that has the words that did.
func withWordDiff(c *report.Case, buf []byte) ([]byte, error) {
	data, err := c.JSON(buf)
	if changed, _ := c.AnswerChanged(); !changed || err != nil {
		return data, err
	}
	texts, err := c.Texts()
	if texts.Change == nil || err != nil {
		return data, err
	}
	spans, err := json.Marshal(worddiff.Diff(texts.Change.Before, texts.Change.After), lenient)
	return fmt.Appendf(data[:len(data)-1], `,"word_diff":%s}`, spans), err
}

// json writes data with escapes, so that it cannot close the script element or act
// as a command in a log. The escaped characters occur only inside JSON strings, so
// the value is unchanged.
func (p page) json(data []byte) {
	copied := 0
	for i := 0; i < len(data); i++ {
		if c := data[i]; c != '<' && c != '#' && c < 0x7f {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if r < 0x7f || wording.Unsafe(r) {
			_, _ = p.Write(data[copied:i])
			fmt.Fprintf(p, `\u%04x`, r)
			copied = i + size
		}
		i += size - 1
	}
	_, _ = p.Write(data[copied:])
}
