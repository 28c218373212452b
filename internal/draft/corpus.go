package draft

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A Corpus is a folder of documents, cut into sections.
type Corpus struct {
	// Documents counts the files that were read. Unread lists the others.
	Documents int
	Unread    []string

	sections []*section
	words    index
}

// A section is a piece of a document that is small enough to show to a model.
type section struct {
	path string // from the corpus's folder, with slashes
	line int
	// title is the document's first heading, which says what a later section is about.
	title, text string
}

// The sizes of a section, in bytes.
const (
	sectionSize = 3000
	// leastSection is the size at which a heading ends a section.
	leastSection = 600
	// leastSubject is the size below which a section has too little to ask about.
	leastSubject = 40
)

var (
	extensions = text.Set(".md .markdown .mdx .txt .text .rst")
	// assets go with documents, and are not worth a mention.
	assets = text.Set(".png .jpg .jpeg .gif .svg .webp .ico .css .js")
)

// Read reads the documents below dir, which can also be one file. mask rewrites their text.
func Read(dir string, mask func(string) string) (*Corpus, error) {
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, strict.FileError(dir, err)
	}
	c, seen := new(Corpus), map[string]bool{}
	err = filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, path)
		shown := filepath.Join(dir, name)
		if name = filepath.ToSlash(name); name == "." {
			name = filepath.Base(path)
		}
		switch hidden := path != root && (strings.HasPrefix(filepath.Base(path), ".") || filepath.Base(path) == "node_modules"); {
		case err != nil:
			return strict.FileError(shown, err)
		case hidden && e.IsDir():
			return filepath.SkipDir
		case hidden, e.IsDir(), assets[strings.ToLower(filepath.Ext(path))]:
			return nil
		case !e.Type().IsRegular() || !extensions[strings.ToLower(filepath.Ext(path))]: // a link could lead to what was not meant to be sent
			c.Unread = append(c.Unread, name)
			return nil
		}
		content, err := readDocument(path, shown)
		c.Documents++
		for _, s := range split(name, mask(content)) {
			if !seen[s.text] {
				seen[s.text], c.sections = true, append(c.sections, s)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	} else if len(c.spread()) == 0 {
		return nil, fmt.Errorf("%s has no Markdown or text to write cases from%s", dir, c.unreadHint())
	}
	c.words = newIndex(c.sections)
	return c, nil
}

func (c *Corpus) unreadHint() string {
	if len(c.Unread) == 0 {
		return ""
	}
	return "; convert these to .md or .txt: " + wording.Some(c.Unread)
}

func readDocument(path, name string) (string, error) {
	data, err := disk.ReadFile(path)
	if err != nil {
		return "", strict.FileError(name, err)
	} else if err := strict.CheckUTF8(name, data); err != nil {
		return "", err
	}
	content, pos, fenced := text.LF(string(text.CRToLF(data))), strict.Pos{File: name}, false
	for line := range strings.SplitSeq(content, "\n") {
		if pos.Line++; isFence(line) {
			fenced = !fenced
		} else if !fenced && strict.IsConflictMarker(line) {
			return "", pos.Errorf("%w", strict.ErrConflict)
		}
	}
	return content, nil
}

func isFence(line string) bool {
	line = strings.TrimLeft(line, " ")
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

var (
	frontMatter = text.LazyRegexp(`(?s)^---\n\w[\w-]*:.*?\n---\n`)
	titleKey    = text.LazyRegexp(`(?m)^title: *["']?(.*?)["']? *$`)
	comment     = text.LazyRegexp(`(?s)<!--.*?-->`)
	heading     = text.LazyRegexp(`^#{1,6} +(.*)`)
)

// split cuts a document at its headings or, where those are far apart, at its paragraphs, lines or words.
// It leaves out front matter and comments, which no reader sees.
func split(path, content string) (sections []*section) {
	var title string
	blank := func(s string) string { return strings.Repeat("\n", strings.Count(s, "\n")) } // so that lines keep their numbers
	if front := frontMatter().FindString(content); front != "" {
		if m := titleKey().FindStringSubmatch(front); m != nil {
			title = m[1]
		}
		content = blank(front) + content[len(front):]
	}
	if strings.Contains(content, "<!--") {
		content = comment().ReplaceAllStringFunc(content, blank)
	}
	var b strings.Builder
	first, number, fenced := 0, 0, false
	end := func() {
		if body := strings.TrimSpace(b.String()); body != "" {
			sections = append(sections, &section{path, first, title, body})
		}
		b.Reset()
	}
	for line := range strings.Lines(content) {
		if number++; isFence(line) {
			fenced = !fenced
		}
		m := heading().FindStringSubmatch(line)
		if starts := m != nil && !fenced; starts && b.Len() >= leastSection || text.Blank(line) && b.Len() >= sectionSize*2/3 && !fenced {
			end()
		} else if starts {
			title = cmp.Or(title, wording.Clip(m[1], 200))
		}
		for line != "" && (b.Len() > 0 || !text.Blank(line)) {
			piece := line[:cutAt(line)]
			if b.Len()+len(piece) > sectionSize && b.Len() >= leastSection {
				end()
			}
			if b.Len() == 0 {
				first = number
			}
			b.WriteString(piece)
			line = line[len(piece):]
		}
	}
	end()
	for _, s := range sections {
		opening, _, _ := strings.Cut(sections[0].text, "\n")
		if s.title == "" && s != sections[0] && len(opening) <= 100 { // plain text has no headings
			s.title = opening
		}
	}
	return sections
}

// cutAt returns how much of a line fits in a section.
func cutAt(line string) int {
	n := sectionSize - leastSection
	if len(line) <= n {
		return len(line)
	}
	for _, mark := range []string{". ", "。", " "} {
		if i := strings.LastIndex(line[:n], mark); i > n/2 {
			return i + len(mark)
		}
	}
	for !utf8.RuneStart(line[n]) && n > 1 {
		n--
	}
	return n
}

// spread returns the sections that are worth a question, so that every document has one before any has two.
// The order depends on each one's own digest, so editing a document moves few of the others.
func (c *Corpus) spread() []*section {
	type ranked struct {
		*section
		turn          int
		document, own [sha256.Size]byte
	}
	var all []ranked
	for _, s := range c.sections {
		if len(s.text) >= leastSubject {
			all = append(all, ranked{s, 0, sha256.Sum256([]byte(s.path)), sha256.Sum256([]byte(s.text))})
		}
	}
	slices.SortFunc(all, func(a, b ranked) int { return bytes.Compare(a.own[:], b.own[:]) })
	turns := map[string]int{}
	for i := range all {
		all[i].turn = turns[all[i].path]
		turns[all[i].path]++
	}
	slices.SortFunc(all, func(a, b ranked) int { return cmp.Or(a.turn-b.turn, bytes.Compare(a.document[:], b.document[:])) })
	sections := make([]*section, len(all))
	for i, r := range all {
		sections[i] = r.section
	}
	return sections
}
