package dataset

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/text"
)

var (
	frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?\n)??(---|\.\.\.)[ \t]*(\n|\z)`)
	heading     = regexp.MustCompile(`^(#{1,6})[ \t]+(.*?)[ \t#:]*$`)
	bullet      = regexp.MustCompile(`^([-*+]|\d+[.)])[ \t]+(\[[ xX]\][ \t]+)?`)
	scenario    = regexp.MustCompile(`(?im)\A\s*---[ \t\r]*$|^#+[ \t]+(goal|criteria)[ \t\r:]*$`)
)

// sections are the keys that a Markdown heading can stand for.
var sections = []string{"goal", "criteria", "input", "expected", "description"}

// isScenario tells a scenario from a README or a prompt in the same folder.
func isScenario(path string) bool {
	data, err := text.ReadFile(path)
	return err != nil || scenario.Match(data)
}

// markdown reads one scenario. Its front matter holds any key of a case, and what
// a header says of a suite. In its body a title is the description, a heading starts the section of
// that name, and text under no heading is the goal.
func (f *file) markdown(data []byte) {
	content := text.LF(string(data))
	front := frontMatter.FindString(content)
	if front == "" && strings.HasPrefix(strings.TrimSpace(content), "---") {
		f.ok(doc.Pos{File: f.name, Line: 1}.Errorf("the front matter never closes; end it with a line of ---"))
		return
	}
	docs, err := doc.ParseYAML(f.name, []byte(front))
	if !f.ok(err) {
		return
	}
	c := doc.Node{Kind: doc.Map, Line: 1}
	if len(docs) > 0 {
		if c = docs[0]; c.Kind != doc.Map {
			f.cases(docs) // which says what is wrong
			return
		}
	}
	body := f.sections(content[len(front):], strings.Count(front, "\n"))
	for _, section := range body {
		if section.Key != title {
			c.Items = append(c.Items, section)
		} else if section.Key = "description"; c.Get(section.Key) == nil && (&doc.Node{Kind: doc.Map, Items: body}).Get(section.Key) == nil {
			c.Items = append(c.Items, section)
		}
	}
	if c.Get("id") == nil {
		c.Items = append(c.Items, doc.Node{Kind: doc.Text, Key: "id", Value: strings.TrimSuffix(path.Base(f.name), path.Ext(f.name))})
	}
	root := doc.Node{Kind: doc.Map}
	c.Items = slices.DeleteFunc(c.Items, func(n doc.Node) bool {
		ofSuite := slices.Contains(suiteKeys, text.Key(n.Key))
		if ofSuite {
			root.Items = append(root.Items, n)
		}
		return ofSuite
	})
	root.Items = append(root.Items, doc.Node{Kind: doc.List, Key: "cases", Items: []doc.Node{c}})
	f.documents(root)
}

// suiteKeys are the keys of a header that front matter can hold.
var suiteKeys = []string{"judge", "embeddings", "policy", "target", "redact", "normalize"}

const title = "#"

// sections splits a body, which starts after the given line, at its headings.
func (f *file) sections(body string, line int) (found []doc.Node) {
	current, fenced := doc.Node{Kind: doc.Text, Key: "goal", Line: int32(line + 1)}, false
	flush := func() {
		if current.Value = strings.TrimSpace(current.Value); current.Key == "criteria" {
			current.Kind, current.Items = doc.List, listItems(current)
		}
		if current.Value != "" {
			found = append(found, current)
		}
	}
	for s := range strings.SplitSeq(body, "\n") {
		line++
		fenced = fenced != (strings.HasPrefix(s, "```") || strings.HasPrefix(s, "~~~"))
		m := heading.FindStringSubmatch(s)
		switch {
		case m == nil || fenced:
			current.Value += s + "\n"
		case slices.Contains(sections, text.Key(m[2])):
			flush()
			current = doc.Node{Kind: doc.Text, Key: text.Key(m[2]), Line: int32(line)}
		case m[1] == title && found == nil && text.Blank(current.Value):
			found = append(found, doc.Node{Kind: doc.Text, Key: title, Line: int32(line), Value: m[2]})
		default:
			f.ok(doc.Pos{File: f.name, Line: line}.Errorf("unknown section %q; %s", m[2], text.Suggest(m[2], sections)))
		}
	}
	flush()
	return found
}

// listItems makes an item of each bullet or paragraph, with the lines that continue it.
func listItems(section doc.Node) (items []doc.Node) {
	fresh := true
	for line := range strings.SplitSeq(section.Value, "\n") {
		switch marker := bullet.FindString(line); {
		case text.Blank(line):
			fresh = true
			continue
		case fresh || marker != "":
			items = append(items, doc.Node{Kind: doc.Text, Line: section.Line, Value: strings.TrimSpace(line[len(marker):])})
		default:
			items[len(items)-1].Value += " " + strings.TrimSpace(line)
		}
		fresh = false
	}
	return items
}
