package dataset

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

var (
	frontMatter = text.LazyRegexp(`(?s)\A\s*---[ \t]*\n(.*?\n)??(---|\.\.\.)[ \t]*(\n|\z)`)
	heading     = text.LazyRegexp(`^(#{1,6})[ \t]+(.*?)[ \t#:]*$`)
	fence       = text.LazyRegexp("^(```+)[^`]*$|^(~~~+)")
	listMarker  = text.LazyRegexp(`^([-*+]|\d+[.)])[ \t]+(\[[ xX]\][ \t]+)?`)
)

// sections are the case keys that a Markdown heading can name.
var sections = []string{"goal", "criteria", "input", "expected", "description"}

// isScenario reports whether Markdown content is a scenario, as opposed to a
// README or a prompt in the same folder.
func isScenario(content string) bool {
	if first, _, _ := strings.Cut(strings.TrimSpace(content), "\n"); strings.TrimSpace(first) == "---" {
		return true
	}
	for line := range strings.SplitSeq(content, "\n") {
		if section := newBodyLine(0, line).section; section == "goal" || section == "criteria" {
			return true
		}
	}
	return false
}

// markdownText returns data with CRLF or CR line endings converted to LF.
func markdownText(data []byte) string { return text.LF(string(text.CRToLF(data))) }

// markdown reads one scenario. Its front matter can hold any key of a case, any of
// the [SuiteKeys] and a target. In its body, the title is the description, each
// heading starts the section of that name, and text under no heading is the goal.
func (f *file) markdown(data []byte) {
	content := markdownText(data)
	front := frontMatter().FindString(content)
	if front == "" && strings.HasPrefix(strings.TrimSpace(content), "---") {
		f.ok(strict.Pos{File: f.name, Line: 1}.Errorf("the front matter never closes; end it with a line of ---"))
		return
	}
	docs, err := strict.ParseYAML(f.name, []byte(front))
	if !f.ok(err) {
		return
	}
	c := strict.Node{Kind: strict.Map, Line: 1}
	if len(docs) > 1 {
		f.ok(strict.Pos{File: f.name, Line: int(docs[1].Line)}.Errorf("the front matter has a second document; make it one"))
	}
	if len(docs) > 0 {
		if c = docs[0]; c.Kind != strict.Map {
			f.cases(docs) // this reports the error
			return
		}
	}
	lines := bodyLines(content[len(front):], strings.Count(front, "\n"))
	for _, s := range markupErrors(lines) {
		f.ok(strict.Pos{File: f.name, Line: s.line}.Errorf("%s", s.message))
	}
	body := f.sections(lines)
	for _, section := range body {
		if section.Key != title {
			c.Items = append(c.Items, section)
		} else if section.Key = "description"; c.Get(section.Key) == nil && (&strict.Node{Kind: strict.Map, Items: body}).Get(section.Key) == nil {
			c.Items = append(c.Items, section)
		}
	}
	if c.Get("id") == nil {
		c.Items = append(c.Items, strict.Node{Kind: strict.Text, Key: "id", Value: strings.TrimSuffix(path.Base(f.name), path.Ext(f.name))})
	}
	root := strict.Node{Kind: strict.Map}
	c.Items = slices.DeleteFunc(c.Items, func(n strict.Node) bool {
		ofSuite := isHeaderKey(n.Key)
		if ofSuite {
			root.Items = append(root.Items, n)
		}
		return ofSuite
	})
	root.Items = append(root.Items, strict.Node{Kind: strict.List, Key: "cases", Items: []strict.Node{c}})
	f.documents(slices.Values([]strict.Node{root}))
}

const title = "#"

// A bodyLine is a line of a scenario below its front matter.
type bodyLine struct {
	number int
	text   string
	fenced bool // it is code, or the fence that opens some
	// A heading has the marks that start it and a name, which may be that of a section.
	marks, name, section string
}

func newBodyLine(number int, s string) bodyLine {
	l := bodyLine{number: number, text: s}
	if m := l.match(heading()); m != nil {
		if l.marks, l.name = m[1], m[2]; slices.Contains(sections, naming.Key(l.name)) {
			l.section = naming.Key(l.name)
		}
	}
	return l
}

// bodyLines splits a body into lines, numbered from after+1. It returns at least one.
func bodyLines(body string, after int) []bodyLine {
	lines, open := make([]bodyLine, 0, strings.Count(body, "\n")+1), ""
	for s := range strings.SplitSeq(body, "\n") {
		line := newBodyLine(after+len(lines)+1, s)
		if m := line.match(fence()); open == "" && m != nil {
			open = m[1] + m[2]
		} else if s := strings.TrimSpace(s); open != "" && strings.HasPrefix(s, open) && strings.Trim(s, open[:1]) == "" {
			open = ""
		}
		line.fenced = open != ""
		lines = append(lines, line)
	}
	return lines
}

// match applies re, which must start with punctuation or a space. For speed it
// skips lines that start with a letter, as most do.
func (l bodyLine) match(re *regexp.Regexp) []string {
	if first, _ := utf8.DecodeRuneInString(l.text); l.text == "" || unicode.IsLetter(first) {
		return nil
	}
	return re.FindStringSubmatch(l.text)
}

// sections splits a body at its headings.
func (f *file) sections(lines []bodyLine) (found []strict.Node) {
	current := strict.Node{Kind: strict.Text, Key: "goal", Line: int32(lines[0].number)}
	var content strings.Builder
	flush := func() {
		if current.Value = strings.TrimSpace(content.String()); current.Key == "criteria" {
			current.Kind, current.Items = strict.List, listItems(current)
		}
		if content.Reset(); current.Value != "" {
			found = append(found, current)
		}
	}
	for _, line := range lines {
		switch {
		case line.marks == "" || line.fenced:
			content.WriteString(line.text)
			content.WriteByte('\n')
		case line.section != "":
			flush()
			current = strict.Node{Kind: strict.Text, Key: line.section, Line: int32(line.number)}
		case line.marks == title && found == nil && text.Blank(content.String()):
			found = append(found, strict.Node{Kind: strict.Text, Key: title, Line: int32(line.number), Value: line.name})
		default:
			f.ok(strict.Pos{File: f.name, Line: line.number}.Errorf("unknown section %q; %s", line.name, naming.Suggest(line.name, sections)))
		}
	}
	flush()
	return found
}

// listItems makes an item of each bullet or paragraph, with the lines that continue it.
func listItems(section strict.Node) (items []strict.Node) {
	fresh := true
	for line := range strings.SplitSeq(section.Value, "\n") {
		switch marker := listMarker().FindString(line); {
		case text.Blank(line):
			fresh = true
			continue
		case fresh || marker != "":
			items = append(items, strict.Node{Kind: strict.Text, Line: section.Line, Value: strings.TrimSpace(line[len(marker):])})
		default:
			items[len(items)-1].Value += " " + strings.TrimSpace(line)
		}
		fresh = false
	}
	return items
}
