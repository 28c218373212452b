package table

import (
	"strconv"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// Python reads a list or a dictionary as Python and NumPy print it, which is how pandas
// writes one in a cell. It reports false for any other text.
func Python(cell string) (strict.Node, bool) {
	p := python{rest: cell}
	n, ok := p.value(0)
	return n, ok && !n.Scalar() && n.Kind != strict.Null && text.Blank(p.rest)
}

type python struct{ rest string }

var pythonWord = text.LazyRegexp(`^(?:True|False|None|nan|-?\d+(?:\.\d*)?(?:e[-+]?\d+)?)`)

func (p *python) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), token)
	return ok
}

func (p *python) value(depth int) (strict.Node, bool) {
	switch {
	case depth > 100:
		return strict.Node{}, false
	case p.accept("["):
		return p.items(strict.List, "]", depth)
	case p.accept("("):
		return p.items(strict.List, ")", depth)
	case p.accept("{"):
		return p.items(strict.Map, "}", depth)
	case p.accept("'"):
		return p.text('\'')
	case p.accept(`"`):
		return p.text('"')
	}
	word := pythonWord().FindString(p.rest)
	switch p.rest = p.rest[len(word):]; word {
	case "None", "nan":
		return strict.Node{}, true
	case "True", "False":
		return strict.Node{Kind: strict.Bool, Value: strings.ToLower(word)}, true
	}
	n, err := new(strict.JSONParser).Parse(strict.Pos{}, []byte(strings.TrimSuffix(word, ".")))
	return n, err == nil
}

func (p *python) items(kind strict.Kind, closing string, depth int) (n strict.Node, ok bool) {
	for n.Kind = kind; !p.accept(closing); {
		item, ok := p.value(depth + 1)
		if key := item; ok && kind == strict.Map {
			if ok = key.Scalar() && p.accept(":"); ok {
				item, ok = p.value(depth + 1)
			}
			item.Key = key.Value
		}
		// NumPy puts only white space between items.
		spaced := strings.IndexAny(p.rest, " \r\n") == 0 || strings.HasPrefix(p.rest, closing)
		if !ok || !p.accept(",") && !spaced {
			return n, false
		}
		n.Items = append(n.Items, item)
	}
	return n, true
}

func (p *python) text(quote byte) (strict.Node, bool) {
	var b strings.Builder
	for p.rest != "" && p.rest[0] != quote && p.rest[0] != '\n' {
		r, _, rest, err := strconv.UnquoteChar(p.rest, quote)
		if err != nil {
			return strict.Node{}, false
		}
		b.WriteRune(r) // in Python, \xe9 is a character and not a byte
		p.rest = rest
	}
	var closed bool
	p.rest, closed = strings.CutPrefix(p.rest, string(quote))
	return strict.Node{Kind: strict.Text, Value: b.String()}, closed
}

// dropIndex removes the column in which pandas numbers its rows: the first, with no name
// and only whole numbers. Once such a file has been read back, it is named "Unnamed: 0".
func dropIndex(header *Row, rows []Row) {
	if name := header.At(0).Text; name != "" && name != "Unnamed: 0" || name != "" && len(header.Cells) == 1 {
		return
	}
	for _, row := range rows {
		if _, err := strconv.ParseUint(row.At(0).Text, 10, 64); err != nil || len(row.Cells) == 1 {
			return
		}
	}
	if header.At(0).Text != "" {
		header.Cells = header.Cells[1:]
	}
	for i := range rows {
		rows[i].Cells = rows[i].Cells[1:]
	}
}
